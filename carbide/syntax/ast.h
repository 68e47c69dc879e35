// The syntax tree. One struct serves every kind of node, so one walk serves the dump and every search.
#pragma once

#include "base/text.h"
#include "front/unit.h"
#include "syntax/builtins.h"

enum { AST_MAX_NESTING = 256 };

// KIND(name, its word in the dump), and the fields that it uses.
#define AST_KINDS(KIND)                                                                                      \
  KIND(INTEGER, "integer")         /* integer, type (its suffix) */                                          \
  KIND(FLOAT, "float")             /* real, type */                                                          \
  KIND(STRING, "string")           /* name */                                                                \
  KIND(NAME, "name")               /* name, declaration */                                                   \
  KIND(UNARY, "unary")             /* op left */                                                             \
  KIND(BINARY, "binary")           /* left op right */                                                       \
  KIND(CHOICE, "choice")           /* condition ? left : right */                                            \
  KIND(CAST, "cast")               /* (type)left */                                                          \
  KIND(TAGGED, "tagged")           /* type:left */                                                           \
  KIND(INDEX, "index")             /* left[right] */                                                         \
  KIND(NEXT, "next")               /* left[] */                                                              \
  KIND(MEMBER, "member")           /* left.name */                                                           \
  KIND(CALL, "call")               /* left(items) */                                                         \
  KIND(SUM, "sum")                 /* ∑ items left */                                                      \
  KIND(WALK, "walk")               /* items left: loops around an expression, as an initializer */           \
  KIND(LIST, "list")               /* {items} */                                                             \
  KIND(FIELD, "field")             /* .name = left */                                                        \
  KIND(BUILTIN_TYPE, "type")       /* name */                                                                \
  KIND(RECORD, "record")           /* struct name {items}, is_union */                                       \
  KIND(TAG, "tag")                 /* struct name, declaration */                                            \
  KIND(DECLARATION, "declaration") /* role type items */                                                     \
  KIND(DECLARATOR, "declarator")   /* name items extras attributes = right; group, role */                   \
  KIND(DIMENSION, "dimension")     /* [name=left] */                                                         \
  KIND(PLACEMENT, "placement")     /* name(left) */                                                          \
  KIND(ATTRIBUTE, "attribute")     /* name(left); `integer` is its AttributeKey */                           \
  KIND(RANGE, "range")             /* name in [left, right) */                                               \
  KIND(VIEW, "view")               /* let name = right */                                                    \
  KIND(GENERIC, "generic")         /* name */                                                                \
  KIND(FUNCTION, "function")       /* name<extras>(items) -> type body */                                    \
  KIND(IMPORT, "import")           /* name, file; items, unless the file was read before */                  \
  KIND(MAIN, "main")               /* body */                                                                \
  KIND(PRAGMA, "pragma")           /* left */                                                                \
  KIND(BLOCK, "block")             /* items */                                                               \
  KIND(LET, "let")                 /* items: ranges and views */                                             \
  KIND(ASSIGN, "assign")           /* left op= right */                                                      \
  KIND(EVALUATE, "evaluate")       /* left; */                                                               \
  KIND(IF, "if")                   /* condition body otherwise */                                            \
  KIND(WHILE, "while")             /* condition body */                                                      \
  KIND(FOREVER, "forever")         /* body */                                                                \
  KIND(FOR, "for")                 /* left (a range or its name) body */                                     \
  KIND(BREAK, "break")                                                                                       \
  KIND(CONTINUE, "continue")                                                                                 \
  KIND(RETURN, "return")     /* left */                                                                      \
  KIND(RESET, "reset")       /* left */                                                                      \
  KIND(PARALLEL, "parallel") /* items */                                                                     \
  KIND(DISPATCH, "dispatch") /* name dispatch(left) {items}, is_forever */                                   \
  KIND(HANDLER, "handler")   /* name(items) body; `integer` counts handlers in order of appearance */

typedef enum AstKind {
#define KIND(name, word) AST_##name,
  AST_KINDS(KIND)
#undef KIND
} AstKind;

typedef enum AstOp {
  AST_OP_NONE,
  AST_OP_ADD,
  AST_OP_SUBTRACT,
  AST_OP_MULTIPLY,
  AST_OP_DIVIDE,
  AST_OP_MIN,
  AST_OP_MAX,
  AST_OP_REMAINDER, // from here to SHIFT_RIGHT, operands are integers
  AST_OP_BIT_AND,
  AST_OP_BIT_OR,
  AST_OP_BIT_XOR,
  AST_OP_SHIFT_LEFT,
  AST_OP_SHIFT_RIGHT,
  AST_OP_EQUAL, // from here to GREATER_EQUAL, the comparisons
  AST_OP_NOT_EQUAL,
  AST_OP_LESS,
  AST_OP_LESS_EQUAL,
  AST_OP_GREATER,
  AST_OP_GREATER_EQUAL,
  AST_OP_AND,
  AST_OP_OR,
  AST_OP_NOT,
  AST_OP_COMPLEMENT,
  AST_OP_ADDRESS,
  AST_OP_ABS,
} AstOp;

// What a declarator declares.
typedef enum DeclRole {
  DECL_VARIABLE,
  DECL_CONST,
  DECL_PARAM,
  DECL_TYPEDEF,
  DECL_SOCKET,
  DECL_FIFO,
  DECL_STREAM,
  DECL_ITERATOR,
  DECL_FILTER,
  DECL_FUNCTION, // a parameter only
} DeclRole;

typedef struct AstNode AstNode;
typedef VEC(AstNode *) AstNodes;

struct AstNode {
  AstKind kind;
  AstOp op;
  DeclRole role;
  bool is_union, is_forever, is_inline;
  // How deep and how long it is, for the parser's limits.
  uint16_t depth, length;
  // What a message about it marks: a declaration's name, a compound statement's first word or loop, the
  // operator between two operands, and otherwise all of it.
  Location at;
  // For editors: all of a statement, a handler, a declarator, its type or a range; of `a.b`, only the `b`.
  Location extent;
  const char *name;
  int64_t integer;
  double real;
  AstNode *type, *condition, *left, *right, *body, *otherwise;
  AstNodes items, extras, attributes;
  AstNode *group;   // a declarator's declaration, which has its type
  const char *file; // the path that an import has found, or NULL

  // What `check` finds.
  AstNode *declaration;           // of a name or a tag; NULL for a built-in, or another kernel's handler
  const TungstenBuiltin *builtin; // the function that a name means, if no declaration does
  AstNode *owner;                 // the function, handler or teardown block that a local is declared in
  bool is_global;
  bool is_assigned;
  bool is_addressed; // its address is taken
  bool is_captured;  // a handler uses it from outside
  bool is_repointed; // its `.base` is assigned
  bool shapes_data;  // an array's size or an iterator's walk depends on it
  bool is_teardown;  // this statement is the teardown handler
  bool exits_early;  // a loop with a `break`, `continue` or `return` inside
};

AstNode *ast_new(Arena *arena, AstKind kind, Location at);
// `family key value`, with any punctuation between, as an AST_ATTRIBUTE.
AstNode *ast_attribute(Arena *arena, Location at, const char *text);

// Visits `node` and all below it until `test` holds, and returns that node or NULL.
typedef bool AstTest(AstNode *node, void *data);
AstNode *ast_find(AstNode *node, AstTest *test, void *data);

const char *operator_text(AstOp op);
const char *role_text(DeclRole role);
void ast_dump(const AstNode *node, Text *out);
