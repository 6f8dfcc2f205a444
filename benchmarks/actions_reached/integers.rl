# The library lists no values of an Int, so it is given these.
fun enumerate(Int gf_unused, Vector<Int> gf_values):
    let gf_value = 0
    while gf_value < ${count}:
        gf_values.append(gf_value)
        gf_value = gf_value + 1
