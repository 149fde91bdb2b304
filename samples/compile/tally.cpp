// Counts the words on standard input. It is here to be compiled, under the compilers' timers.
#include <cstdio>
#include <map>
#include <string>

int main()
{
    std::map<std::string, int> tally;
    for (char word[100]; scanf("%99s", word) == 1;)
        tally[word]++;
    for (const auto &entry : tally)
        printf("%7d %s\n", entry.second, entry.first.c_str());
}
