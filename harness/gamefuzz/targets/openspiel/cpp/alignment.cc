// libFuzzer files the operands of each memcmp under the caller's address modulo 32, so the course
// of a trial that loads its game for each input depends on where OpenSpiel's code lies. The linker
// puts this empty section just before all ordinary code. That keeps the code in its place however
// many library functions the runtime imports, and so a seed keeps its exec count across releases.
asm(".pushsection .text.hot, \"axR\", @progbits\n"
    ".balign 32\n"
    ".popsection");
