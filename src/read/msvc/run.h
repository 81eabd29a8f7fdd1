/* Joins the C front end to the MSVC reader. */
#ifndef INLAY_READ_MSVC_RUN_H
#define INLAY_READ_MSVC_RUN_H

#include "read/msvc/msvc.h"
#include "clang/msvc.h"

/* The variable that receives a result which the run leaves in registers. */
#define MSVC_RESULT_NAME "inlay_result"

/* As msvc_translate, for one of the function's runs. */
bool msvc_read_run(Arena *arena, const MsvcFunction *function, const MsvcRun *run,
                   MsvcTranslation *translation);

#endif
