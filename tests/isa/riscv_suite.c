/* RISC-V in both widths, with and without compressed forms. */
#include "suite.h"

#include "riscv_table.h"

#define EXTENSIONS "vh_zfh_zba_zbb_zbc_zbs_zicbom_zicbop_zicboz_zihintpause_zawrs_svinval"
#define GNU_AS "riscv64-linux-gnu-as -mno-relax"

static const Variant variants[] = {
    {"riscv64", "riscv64g" EXTENSIONS, .assembler = GNU_AS " -march=rv64g" EXTENSIONS},
    {"riscv64c", "riscv64gc" EXTENSIONS, .assembler = GNU_AS " -march=rv64gc" EXTENSIONS},
    {"riscv32", "riscv32g" EXTENSIONS, .assembler = GNU_AS " -march=rv32g" EXTENSIONS},
    {"riscv32c", "riscv32gc" EXTENSIONS, .assembler = GNU_AS " -march=rv32gc" EXTENSIONS},
    {0},
};

const Suite riscv_suite = {
    .name = "riscv",
    .table = &riscv_table,
    .variants = variants,
    .patterns = &riscv_patterns,
};
