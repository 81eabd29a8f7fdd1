#pragma inlay targets(x86_64,
