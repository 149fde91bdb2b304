// Indexes made-up words, and then looks each of them up. It is slow and faulty on purpose; -DFIXED mends it.
#include <cstdio>
#include <cstdlib>
#include <cstring>

class Index
{
  public:
    explicit Index(int capacity) : words(new char *[capacity]), slots(new int[2 * capacity]()), capacity(capacity)
    {
    }
    ~Index();
    int find(const char *word) const;
    void add(const char *word);
    int size() const
    {
        return count;
    }

  private:
    int *slot(const char *word) const;
    char **words;
    int *slots;
    int capacity, count = 0;
};

#ifdef FIXED
int *Index::slot(const char *word) const
{
    unsigned hash = 0;
    for (const char *letter = word; *letter; letter++)
        hash = hash * 1000003 + *letter;
    int at = hash % (2 * capacity);
    while (slots[at] && strcmp(words[slots[at] - 1], word) != 0)
        at = (at + 1) % (2 * capacity);
    return &slots[at];
}

int Index::find(const char *word) const
{
    return *slot(word) - 1;
}
#else
int Index::find(const char *word) const
{
    for (int i = 0; i < count; i++) {
        const char *a = words[i], *b = word;
        while (*a && *a == *b)
            a++, b++;
        if (*a == *b)
            return i;
    }
    return -1;
}
#endif

void Index::add(const char *word)
{
    if (find(word) >= 0)
        return;
    words[count++] = strdup(word);
#ifdef FIXED
    *slot(word) = count;
#endif
}

Index::~Index()
{
#ifdef FIXED
    for (int i = 0; i < count; i++)
        free(words[i]);
#endif
    delete[] words;
    delete[] slots;
}

// Writes a number in base 26, and returns the end of the letters.
char *spell(int number, char *letters)
{
    if (number >= 26)
        letters = spell(number / 26, letters);
    letters[0] = 'a' + number % 26;
    letters[1] = 0;
    return letters + 1;
}

void load(Index &index, int count)
{
    char word[8];
    for (int i = 0; i < count; i++) {
        spell(i, word);
        index.add(word);
    }
}

int query(const Index &index, int count)
{
    char *word = (char *)malloc(8);
    int found = 0;
    for (int i = 0; i < count; i++) {
        spell(2 * i, word);
        found += index.find(word) >= 0;
    }
#ifdef FIXED
    free(word);
#endif
    return found;
}

void summarize(const Index &index, int found)
{
    int *totals = new int[2]{index.size(), found};
#ifndef FIXED
    delete[] totals;
#endif
    printf("%d words, %d found\n", index.size(), totals[1]);
#ifdef FIXED
    delete[] totals;
#endif
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 1000;
    Index index(count);
    load(index, count);
    summarize(index, query(index, count));
}
