# Imported by faults.rl. Its invariant is a member, and reads a private field.
cls Purse:
    Int _coins

    fun spend():
        self._coins = self._coins - 1

    fun invariant() -> Bool:
        return self._coins >= 0
