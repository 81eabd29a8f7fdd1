/* Code that takes a call in one convention and makes it in another. */
#ifndef INLAY_ISA_ADAPTER_H
#define INLAY_ISA_ADAPTER_H

#include "isa/abi.h"

/* Adds the text of a function of the `outer` convention that calls `callee` in the `inner` one.
 * Returns NULL, or what the function does that prevents it. */
const char *write_adapter(const Signature *signature, const Abi *outer, const Abi *inner,
                          const char *callee, Buffer *text);

#endif
