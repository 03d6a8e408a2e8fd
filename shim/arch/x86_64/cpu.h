#ifndef SHIM_ARCH_CPU_H
#define SHIM_ARCH_CPU_H

#include "shim/arch/x86/cpu.h"

#define ARCH_ID ARCH_X86_64

#endif
