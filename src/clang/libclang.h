/* libclang, loaded at run time: `libclang.getCursorType(...)` calls clang_getCursorType. */
#ifndef INLAY_CLANG_LIBCLANG_H
#define INLAY_CLANG_LIBCLANG_H

#include "base/text.h"

#include <clang-c/Index.h>

#define LIBCLANG_FUNCTIONS(X)           \
    X(createIndex)                      \
    X(Cursor_Evaluate)                  \
    X(Cursor_getArgument)               \
    X(Cursor_getGCCAssemblyClobber)     \
    X(Cursor_getGCCAssemblyInput)       \
    X(Cursor_getGCCAssemblyNumClobbers) \
    X(Cursor_getGCCAssemblyNumInputs)   \
    X(Cursor_getGCCAssemblyNumOutputs)  \
    X(Cursor_getGCCAssemblyOutput)      \
    X(Cursor_getGCCAssemblyTemplate)    \
    X(Cursor_getMangling)               \
    X(Cursor_getStorageClass)           \
    X(Cursor_getVarDeclInitializer)     \
    X(Cursor_hasAttrs)                  \
    X(Cursor_hasVarDeclGlobalStorage)   \
    X(Cursor_isAnonymousRecordDecl)     \
    X(Cursor_isBitField)                \
    X(Cursor_isGCCAssemblyHasGoto)      \
    X(Cursor_isGCCAssemblyVolatile)     \
    X(Cursor_isNull)                    \
    X(disposeDiagnostic)                \
    X(disposeSourceRangeList)           \
    X(disposeString)                    \
    X(disposeTokens)                    \
    X(disposeTranslationUnit)           \
    X(equalLocations)                   \
    X(equalTypes)                       \
    X(EvalResult_dispose)               \
    X(EvalResult_getAsLongLong)         \
    X(EvalResult_getKind)               \
    X(File_isEqual)                     \
    X(getAllSkippedRanges)              \
    X(getArgType)                       \
    X(getArrayElementType)              \
    X(getCanonicalCursor)               \
    X(getCanonicalType)                 \
    X(getCString)                       \
    X(getCursorBinaryOperatorKind)      \
    X(getCursorExtent)                  \
    X(getCursorLinkage)                 \
    X(getCursorLocation)                \
    X(getCursorPrettyPrinted)           \
    X(getCursorPrintingPolicy)          \
    X(getCursorReferenced)              \
    X(getCursorResultType)              \
    X(getCursorSemanticParent)          \
    X(getCursorSpelling)                \
    X(getCursorTLSKind)                 \
    X(getCursorType)                    \
    X(getCursorUnaryOperatorKind)       \
    X(getDiagnostic)                    \
    X(getDiagnosticCategoryText)        \
    X(getDiagnosticLocation)            \
    X(getDiagnosticOption)              \
    X(getDiagnosticSeverity)            \
    X(getDiagnosticSpelling)            \
    X(getEnumConstantDeclValue)         \
    X(getEnumDeclIntegerType)           \
    X(getExpansionLocation)             \
    X(getFile)                          \
    X(getFileContents)                  \
    X(getFileName)                      \
    X(getFunctionTypeCallingConv)       \
    X(getIncludedFile)                  \
    X(getInclusions)                    \
    X(getLocationForOffset)             \
    X(getNumArgTypes)                   \
    X(getNumDiagnostics)                \
    X(getPointeeType)                   \
    X(getPresumedLocation)              \
    X(getRangeEnd)                      \
    X(getRangeStart)                    \
    X(getSpellingLocation)              \
    X(getTokenLocation)                 \
    X(getTokenSpelling)                 \
    X(getTranslationUnitCursor)         \
    X(getTranslationUnitTargetInfo)     \
    X(getTypeDeclaration)               \
    X(getTypeSpelling)                  \
    X(getUnqualifiedType)               \
    X(isBeforeInTranslationUnit)        \
    X(isConstQualifiedType)             \
    X(isCursorDefinition)               \
    X(isDeclaration)                    \
    X(isExpression)                     \
    X(isPODType)                        \
    X(isVolatileQualifiedType)          \
    X(Location_isInSystemHeader)        \
    X(parseTranslationUnit2)            \
    X(PrintingPolicy_dispose)           \
    X(PrintingPolicy_setProperty)       \
    X(TargetInfo_dispose)               \
    X(TargetInfo_getPointerWidth)       \
    X(toggleCrashRecovery)              \
    X(tokenize)                         \
    X(Type_getOffsetOf)                 \
    X(Type_getSizeOf)                   \
    X(Type_getValueType)                \
    X(visitChildren)

/* How deeply brackets may nest, and the flag that says so. */
#define BRACKET_DEPTH 1024
#define BRACKET_DEPTH_FLAG "-fbracket-depth=1024"

typedef struct Libclang {
#define DECLARE_FUNCTION(name) __typeof__(clang_##name) *name;
    LIBCLANG_FUNCTIONS(DECLARE_FUNCTION)
#undef DECLARE_FUNCTION
} Libclang;

extern Libclang libclang;

/* Returns NULL, or why the library cannot be used. */
const char *libclang_load(Arena *arena);

/* The folder that holds Clang's own headers, under `include`. */
const char *libclang_resources(void);

/* Copies a string of libclang's, and disposes of it. */
char *take_string(Arena *arena, CXString string);

/* A key for the declaration or statement that a cursor points at, valid while the cursor is.
 * clang_equalCursors would also compare the way by which each was reached. */
Text cursor_key(const CXCursor *cursor);

CXSourceLocation cursor_start(CXCursor cursor);

typedef struct IncludedFile {
    CXFile handle;
    bool is_header; /* as opposed to the unit's own file */
} IncludedFile;

typedef ARRAY(IncludedFile) IncludedFiles;

/* One for each time that a file was entered. */
IncludedFiles included_files(Arena *arena, CXTranslationUnit translation);

/* The first child of that kind, or a cursor of kind zero. */
CXCursor cursor_child(CXCursor cursor, enum CXCursorKind kind);

#endif
