/* What the fuzz targets share. A target takes any bytes, and aborts if inlay breaks a promise. */
#ifndef INLAY_TESTS_FUZZ_H
#define INLAY_TESTS_FUZZ_H

#include "contract/finding.h"
#include "isa/target.h"

/* An input is a line that names a target and perhaps a syntax, such as "x86 intel", and then what
 * the parser is given. */
typedef struct Input {
    Arena *arena;
    const char *machine; /* NULL, with no target, if the line is "any" */
    Target target;
    Text text; /* padded */
} Input;

_Noreturn void broken(const char *format, ...) PRINTF_LIKE(1);

#define REQUIRE(condition) \
    ((condition) ? (void)0 : broken("%s:%d: %s", __FILE__, __LINE__, #condition))

/* Reads every byte, so that the sanitizers see it. NULL is allowed. */
void touch(const char *string);

/* Each must have a message, and a place that leads back to a file. */
void require_places(const Sources *sources, const Diagnostics *diagnostics);

void require_finding(const Finding *finding);

/* Gives the mutations a dictionary in libFuzzer's form. With no words, only bytes are mutated. */
void read_words(const char *path);

typedef struct PretendFile {
    const char *path;
    Text text; /* a folder's has no start */
} PretendFile;

typedef ARRAY(PretendFile) PretendFiles;

/* Until it is given NULL, these are the only files. Their inodes count from 1. */
void pretend_files(const PretendFiles *files);

void fuzz_assembler(const Input *input);
void fuzz_decoder(const Input *input);
void fuzz_gnu(const Input *input);
void fuzz_inlay(const Input *input);
void fuzz_msvc(const Input *input);
void fuzz_skim(const Input *input);

/* libFuzzer's interface, for which it has no C header. */
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t limit);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t limit, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *result, size_t limit, unsigned seed);

#endif
