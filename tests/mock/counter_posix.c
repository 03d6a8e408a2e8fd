#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/mock/mock.h"

_Atomic uint64_t *map_counter(const char *path)
{
    void *counter = MAP_FAILED;
    int file = open(path, O_RDWR | O_CREAT, 0600);
    if (file >= 0 && ftruncate(file, sizeof(uint64_t)) == 0)
        counter = mmap(NULL, sizeof(uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (counter == MAP_FAILED) {
        perror(path);
        abort();
    }
    close(file);
    return counter;
}
