int first(int), second(int);

__attribute__((noinline)) static int hidden(int n)
{
    return second(n) * 3;
}

int exported(int n)
{
    return first(n) + hidden(n);
}
