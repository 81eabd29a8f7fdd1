/* Gives a compilation's MSVC blocks to the compiler as GNU C. */
#ifndef INLAY_LAUNCH_PORTING_H
#define INLAY_LAUNCH_PORTING_H

#include "launch/inputs.h"

/* Sets the replacement of each input that needs one, after any expansion. libclang is loaded only
 * if an input that is not the system's has a block. False if there is a mistake, which has been
 * reported. */
bool port_inputs(const Compilation *compilation, Inputs inputs);

#endif
