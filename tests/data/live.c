/* test_live.c compiles and records this program, and knows its line numbers. */
#include <stdlib.h>

static volatile long sink;
static char *volatile block;

static void spin(long steps)
{
    for (long i = 0; i < steps; i++)
        sink += i;
}

static void heavy(long steps)
{
    for (int i = 0; i < 30; i++)
        spin(steps);
}

static void misbehave(void)
{
    block = malloc(24);
    block[24] = 1;
    block = NULL;
}

int main(int argc, char **argv)
{
    long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 100;
    for (int i = 0; i < 7; i++)
        heavy(steps);
    spin(steps);
    if (argc > 2)
        misbehave();
    return 0;
}
