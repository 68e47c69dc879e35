// The syntax tree. One struct serves every kind of node, so one walk serves the dump and every search.
#pragma once

#include "base/text.h"
#include "unit.h"

enum { MAX_NESTING = 256 };

// KIND(name, its word in the dump), and the fields that it uses.
#define NODE_KINDS(KIND)                                                                                     \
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
  KIND(CALL, "call")               /* left(items), which ends at the offset `integer` */                     \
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
  KIND(IMPORT, "import")           /* name; items, unless the file was read before */                        \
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

typedef enum NodeKind {
#define KIND(name, word) NODE_##name,
  NODE_KINDS(KIND)
#undef KIND
} NodeKind;

typedef enum Operator {
  OPERATOR_NONE,
  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_MIN,
  OPERATOR_MAX,
  OPERATOR_REMAINDER, // from here to SHIFT_RIGHT, operands are integers
  OPERATOR_BIT_AND,
  OPERATOR_BIT_OR,
  OPERATOR_BIT_XOR,
  OPERATOR_SHIFT_LEFT,
  OPERATOR_SHIFT_RIGHT,
  OPERATOR_EQUAL, // from here to GREATER_EQUAL, the comparisons
  OPERATOR_NOT_EQUAL,
  OPERATOR_LESS,
  OPERATOR_LESS_EQUAL,
  OPERATOR_GREATER,
  OPERATOR_GREATER_EQUAL,
  OPERATOR_AND,
  OPERATOR_OR,
  OPERATOR_NOT,
  OPERATOR_COMPLEMENT,
  OPERATOR_ADDRESS,
  OPERATOR_ABS,
} Operator;

// What a declarator declares.
typedef enum Role {
  ROLE_VARIABLE,
  ROLE_CONST,
  ROLE_PARAM,
  ROLE_TYPEDEF,
  ROLE_SOCKET,
  ROLE_FIFO,
  ROLE_STREAM,
  ROLE_ITERATOR,
  ROLE_FILTER,
  ROLE_FUNCTION, // a parameter only
} Role;

typedef struct Node Node;
typedef VEC(Node *) Nodes;

struct Node {
  NodeKind kind;
  Operator op;
  Role role;
  bool is_union, is_forever, is_inline;
  // How deep and how long it is, for the parser's limits.
  uint16_t depth, length;
  Location at;
  const char *name;
  int64_t integer;
  double real;
  Node *type, *condition, *left, *right, *body, *otherwise;
  Nodes items, extras, attributes;
  Node *group; // a declarator's declaration, which has its type

  // What `check` finds.
  Node *declaration; // what a name or a tag means; NULL for a built-in, or a handler at a socket's other end
  Node *owner;       // the function, handler or teardown block that a local is declared in
  bool is_global;
  bool is_assigned;
  bool is_addressed; // its address is taken
  bool is_captured;  // a handler uses it from outside
  bool is_repointed; // its `.base` is assigned
  bool shapes_data;  // an array's size or an iterator's walk depends on it
  bool is_teardown;  // this statement is the teardown handler
  bool exits_early;  // a loop with a `break`, `continue` or `return` inside
};

Node *ast_new(Arena *arena, NodeKind kind, Location at);
// `family key value`, with any punctuation between, as a NODE_ATTRIBUTE.
Node *ast_attribute(Arena *arena, Location at, const char *text);

// Visits `node` and all below it until `test` holds, and returns that node or NULL.
typedef bool NodeTest(Node *node, void *data);
Node *ast_find(Node *node, NodeTest *test, void *data);

const char *operator_text(Operator op);
const char *role_text(Role role);
void ast_dump(const Node *node, Text *out);
