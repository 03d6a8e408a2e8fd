#include "shim/os/posix/trace_file.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shim/os/os.h"

enum { HIGH_DESCRIPTOR = 1000, SPARE_DESCRIPTORS = 8, LOCK_TRIES = 2000, LOCK_PAUSE_US = 500 };

static char trace_path[OS_PATH_SIZE];
static struct stat trace_identity;
static atomic_int trace_descriptor = -1;
static uint64_t process_start_ns;

enum { MAX_MAPPINGS = 1 << 14 };
static struct address_range mappings[MAX_MAPPINGS];
static atomic_uint mapping_count;
static atomic_bool is_truncated;

void trace_file_prepare(void)
{
    process_start_ns = os_unix_ns();
}

/* So that the program's own files get the numbers that they get untraced. */
static int move_out_of_the_way(int descriptor)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    int lowest = limit.rlim_cur > HIGH_DESCRIPTOR + SPARE_DESCRIPTORS
                     ? HIGH_DESCRIPTOR
                     : (int)limit.rlim_cur - SPARE_DESCRIPTORS;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, lowest);
    if (moved < 0)
        return descriptor;
    close(descriptor);
    return moved;
}

static bool is_the_trace(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_dev == trace_identity.st_dev &&
           status.st_ino == trace_identity.st_ino;
}

/* The program may have closed it, and the number may now be one of its own files. */
static int current_descriptor(void)
{
    int known = trace_descriptor;
    if (is_the_trace(known))
        return known;
    int reopened = open(trace_path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (reopened < 0)
        return -1;
    reopened = move_out_of_the_way(reopened);
    if (is_the_trace(reopened) &&
        atomic_compare_exchange_strong(&trace_descriptor, &known, reopened))
        return reopened;
    close(reopened);
    known = trace_descriptor;
    return is_the_trace(known) ? known : -1;
}

void trace_file_disown(void)
{
    int descriptor = atomic_exchange(&trace_descriptor, -1);
    if (is_the_trace(descriptor))
        close(descriptor);
    mapping_count = 0;
    is_truncated = false;
}

bool trace_file_recover(uintptr_t address)
{
    for (size_t i = 0; i < mapping_count && i < MAX_MAPPINGS; i++) {
        struct address_range range = mappings[i];
        if (!range_holds(range, address))
            continue;
        if (!atomic_exchange(&is_truncated, true))
            os_message("%s was cut short during the run; nothing more is recorded", trace_path);
        return mmap((void *)range.start, range.end - range.start, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
    }
    return false;
}

enum trace_write_error os_file_write(uint64_t offset, const void *bytes, size_t size)
{
    struct rlimit limit;
    if (is_truncated)
        return WRITE_OK;
    /* Asked first, since writing past the limit raises SIGXFSZ. */
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur)
        return WRITE_FILE_LIMIT;
    int descriptor = current_descriptor();
    for (size_t done = 0; done < size;) {
        ssize_t written =
            pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (written <= 0)
            return errno == ENOSPC || errno == EDQUOT ? WRITE_DISK_FULL
                   : errno == EFBIG                   ? WRITE_FILE_LIMIT
                                                      : WRITE_FAILED;
        done += (size_t)written;
    }
    return WRITE_OK;
}

void *os_file_map(uint64_t offset, size_t size)
{
    size_t lead = (size_t)(offset % (uint64_t)getpagesize());
    char *mapping = mmap(NULL, lead + size, PROT_READ | PROT_WRITE, MAP_SHARED,
                         current_descriptor(), (off_t)(offset - lead));
    if (mapping == MAP_FAILED)
        return NULL;
    madvise(mapping, lead + size, MADV_DONTFORK);
    size_t i = mapping_count++;
    if (i < MAX_MAPPINGS)
        mappings[i] = (struct address_range){(uintptr_t)mapping, (uintptr_t)mapping + lead + size};
    return mapping + lead;
}

static bool is_from_an_earlier_run(const char *path, uint64_t run_id)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return false;
    struct trace_header header = {0};
    bool is_empty = read(file, &header, sizeof header) == 0;
    bool is_trace = memcmp(header.magic, TRACE_MAGIC, sizeof header.magic) == 0;
    bool is_being_written = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(file);
    if (!is_trace && !is_empty)
        os_message("%s is not a trace, so it is left alone", path);
    /* A launcher that gives each of its processes the path, as mpirun does, makes each a run. */
    bool is_concurrent =
        header.start_unix_ns >= process_start_ns && header.start_unix_ns <= os_unix_ns();
    return !is_being_written &&
           (is_empty || (is_trace && header.run_id != run_id && !is_concurrent));
}

static enum claim clear_the_way(const char *path, uint64_t run_id)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return CLAIM_WON;
    if (S_ISLNK(status.st_mode)) {
        os_message("%s is a symbolic link, so it is left alone", path);
        return CLAIM_TAKEN;
    }
    if (!S_ISREG(status.st_mode)) {
        os_message("%s is not a regular file; set CLTRACE_OUTPUT to one. Nothing is recorded.",
                   path);
        return CLAIM_FAILED;
    }
    return is_from_an_earlier_run(path, run_id) && unlink(path) == 0 ? CLAIM_WON : CLAIM_TAKEN;
}

static enum claim create(const char *path, const struct trace_header *header)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0 && errno == EEXIST)
        return CLAIM_TAKEN;
    int error = errno;
    if (descriptor >= 0) {
        trace_descriptor = descriptor = move_out_of_the_way(descriptor);
        fstat(descriptor, &trace_identity);
        snprintf(trace_path, sizeof trace_path, "%s", path);
        /* The mappings keep the lock even if the program closes the descriptor. */
        flock(descriptor, LOCK_EX);
        enum trace_write_error failure = os_file_write(0, header, sizeof *header);
        if (!failure)
            return CLAIM_WON;
        error = failure == WRITE_FILE_LIMIT ? EFBIG : errno;
        trace_file_disown();
        unlink(path);
    }
    os_message("cannot create %s: %s. Nothing is recorded; CLTRACE_OUTPUT sets another path.", path,
               strerrordesc_np(error));
    return CLAIM_FAILED;
}

/* Two processes must not both take one old trace for theirs to replace. The wait is bounded,
 * since anyone can lock a directory. */
static int lock_directory(const char *path)
{
    char copy[OS_PATH_SIZE];
    snprintf(copy, sizeof copy, "%s", path);
    int directory = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int i = 0; i < LOCK_TRIES && flock(directory, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK;
         i++)
        usleep(LOCK_PAUSE_US);
    return directory;
}

enum claim os_file_claim(const char *path, const struct trace_header *header)
{
    trace_file_disown();
    int directory = lock_directory(path);
    enum claim claim = clear_the_way(path, header->run_id);
    if (claim == CLAIM_WON)
        claim = create(path, header);
    if (directory >= 0) {
        flock(directory, LOCK_UN);
        close(directory);
    }
    return claim;
}
