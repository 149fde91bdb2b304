// Makes thumbnails on two threads while the main thread takes checksums. Half of the time goes to a blur that works out
// its weights again for each pixel.
#include <pthread.h>
#include <stdio.h>

#define NOINLINE __attribute__((noinline))

enum { SIDE = 256, RADIUS = 4, PHOTOS = 40 };

struct Photo {
    unsigned char pixels[SIDE][SIDE];
    void decode(unsigned seed);
    void blur();
    unsigned checksum() const;
};

static inline int weight(int distance)
{
    return 4096 / (1 + distance * distance);
}

NOINLINE void Photo::decode(unsigned seed)
{
    for (int pass = 0; pass < 8; pass++)
        for (auto &row : pixels)
            for (auto &pixel : row)
                pixel = (seed = seed * 1664525 + 1013904223) >> 24;
}

NOINLINE void Photo::blur()
{
    for (auto &row : pixels)
        for (int x = RADIUS; x < SIDE - RADIUS; x++) {
            int sum = 0, weights = 0;
            for (int d = -RADIUS; d <= RADIUS; d++) {
                sum += row[x + d] * weight(d);
                weights += weight(d);
            }
            row[x] = sum / weights;
        }
}

NOINLINE unsigned Photo::checksum() const
{
    unsigned sum = 0;
    for (int pass = 0; pass < 8; pass++)
        for (auto &row : pixels)
            for (auto pixel : row)
                sum = sum * 31 + pixel;
    return sum;
}

NOINLINE void *make_thumbnails(void *photo)
{
    pthread_setname_np(pthread_self(), "thumbnails");
    for (unsigned i = 0; i < PHOTOS; i++) {
        static_cast<Photo *>(photo)->decode(i);
        static_cast<Photo *>(photo)->blur();
    }
    return nullptr;
}

int main()
{
    static Photo photos[3];
    pthread_t workers[2];
    unsigned sum = 0;
    for (int i = 0; i < 2; i++)
        pthread_create(&workers[i], nullptr, make_thumbnails, &photos[i]);
    for (unsigned i = 0; i < PHOTOS; i++) {
        photos[2].decode(i);
        sum += photos[2].checksum();
    }
    for (auto worker : workers)
        pthread_join(worker, nullptr);
    printf("%u\n", sum);
}
