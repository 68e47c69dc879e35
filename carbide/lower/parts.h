// What the files of `lower` offer one another, from the bottom up.
#pragma once

#include "lower/context.h"

// ---- types.c

// Each gives NULL after an error.
const Type *resolve_type(Lower *lower, Node *node);
// With `may_be_open`, a dimension with no constant size gets the count NO_INDEX.
const Type *declared_type(Lower *lower, Node *declarator, bool may_be_open);
const Type *sized_array(Lower *lower, Location at, const Type *element, int64_t count, const char *name);

// ---- constants.c

Value integer_constant(Location at, int64_t integer);
double constant_real(Value constant);
// The bits as `type`. What does not fit is an error, unless it is a cast, which wraps or saturates.
uint32_t constant_bits(Lower *lower, Value constant, const Type *type, bool is_cast);
Value constant_from_bits(Lower *lower, Location at, const Type *type, uint32_t bits);
Value fold_binary(Lower *lower, Location at, Operator op, Value a, Value b);
Value fold_unary(Lower *lower, Location at, Operator op, Value a);
// `what` names the thing in an error. False after one.
bool constant_integer(Lower *lower, Node *node, const char *what, int64_t *integer);

// ---- evaluate.c

// Runs what is held, if it touches nothing but its own variables, and leaves only a constant.
// `first_object` is the count of objects before it was lowered.
bool evaluate_held(Lower *lower, Held *held, size_t first_object);
// Lowers a number as `type`, if one is given, and makes it a constant if the compiler can compute it.
Held lower_computed(Lower *lower, Node *node, const Type *type);
// For `portable`: a place that needs a constant has been given one.
void note_computed(Lower *lower, Node *node);
void report_not_constant(Lower *lower, Location at, const char *what);

// ---- values.c

Value scalar_value(Location at, const Type *type, IrExpr *expr);
const char *value_text(Lower *lower, Value value);
// A constant, a scalar or a receive.
Value to_number(Lower *lower, Value value);
// Gives a receive its type. `beside` is the other operand, if any.
Value settle(Lower *lower, Value value, const Value *beside, Hint hint);
// Never NULL, even after an error.
IrExpr *convert(Lower *lower, Value value, const Type *type);
Value convert_value(Lower *lower, Value value, const Type *type, bool is_cast);
const Type *common_type(Value a, Value b);
// The type that a literal takes where only a destination can say.
const Type *literal_type(Value value, Hint hint);
IrExpr *truth(Lower *lower, Value value);
IrExpr *word_constant(Lower *lower, int64_t value);
IrExpr *word_op(Lower *lower, IrOp op, IrExpr *a, IrExpr *b);
// `stable` outlasts a call, and `frozen` any statement.
IrExpr *stable(Lower *lower, IrExpr *expr);
IrExpr *frozen(Lower *lower, IrExpr *expr);
typedef IrExpr *ExprMap(Lower *lower, IrExpr *expr, void *data);
// Replaces each part of a value that is computed at run time.
Value map_value(Lower *lower, Value value, ExprMap *map, void *data);
Value freeze_value(Lower *lower, Value value);
Held hold_number(Lower *lower, Node *node, Hint hint);
// Emits what each one held back, keeping the order from left to right.
void release(Lower *lower, Held *const *held, size_t count);
// Whether two expressions may not be evaluated in the other order.
bool are_ordered(Lower *lower, IrExpr *a, IrExpr *b);

// ---- expressions.c, arithmetic.c, logic.c

Value lower_expression(Lower *lower, Node *node, Hint hint);
Value lower_number(Lower *lower, Node *node, Hint hint);
Value lower_name(Lower *lower, Node *name);
Value lower_unary(Lower *lower, Location at, Operator op, Value operand, Hint hint);
Value lower_binary(Lower *lower, Node *node, Hint hint);
Value combine_held(Lower *lower, Location at, Operator op, Held left, Held right, Hint hint);
Value lower_logical(Lower *lower, Node *node);
Value lower_choice(Lower *lower, Node *node, Hint hint);
// A constant or a scalar.
Value lower_condition(Lower *lower, Node *node);

// One factor, or a product that is not yet multiplied, so that it may fuse with an addition.
typedef struct Product {
  Held factors[2];
  int count;
  bool is_simple; // each factor is a variable, an element, a member, a receive or a constant
  Location at;
} Product;

Product lower_product(Lower *lower, Node *node, Hint hint);
// A value of the product's type; only a lone factor's is usable.
Value product_shape(const Product *product);
// `total + product` or `total - product`, rounded once.
Value accumulate(Lower *lower, Operator op, Held total, Product product, Hint hint);

// ---- places.c, views.c, bounds.c

// What an object holds at power-on.
uint32_t initial_bits(const IrObject *object, uint32_t offset, ScalarType type);
Value object_place(Lower *lower, IrObject *object, const Type *type);
Value place_at(Lower *lower, Value place, const Type *type, IrExpr *offset);
Value element_at(Lower *lower, Value array, IrExpr *index);
IrExpr *place_address(Lower *lower, Value place);
// The place as the IR has it, for an access that happens here.
IrPlace access_place(Lower *lower, Value place);
IrExpr *load(Lower *lower, Value variable);
void store(Lower *lower, Value variable, IrExpr *value);
Held hold_index(Lower *lower, Node *node);
Value lower_index(Lower *lower, Node *node);
Value lower_member(Lower *lower, Value owner, Node *node);
IrExpr *array_length(Lower *lower, const Type *array);
Value array_size(Location at, const Type *array);
Value lower_view(Lower *lower, Node *call);

// An offset as `rest` plus a constant multiple of each loop's index, innermost first.
typedef struct Affine {
  IrExpr *rest;
  int64_t *strides;
  size_t count;
} Affine;

// Over the `count` innermost loops. False if it has no such form.
bool affine_offset(Lower *lower, IrExpr *offset, size_t count, Affine *affine);
void check_ranges(Lower *lower, Value place);
void add_overrun(Lower *lower, Overrun *overrun);

// ---- copies.c, initializers.c

typedef void UnitVisitor(Lower *lower, Value unit, Value other, void *data);
// Visits each number of a place in order, and the same one of `other` if that is a place too.
void for_each_unit(Lower *lower, Value place, Value other, UnitVisitor *visit, void *data);
// Assigns any value, a whole struct or array too.
void assign_value(Lower *lower, Value target, Value source);
void fill_place(Lower *lower, Value place, Value number);
// A number may stand alone in braces.
Node *without_braces(Node *node);
// With `at_power_on`, constants go into the object's image.
void initialize(Lower *lower, Value place, Node *initializer, bool at_power_on);
// The outermost count that an initializer has values for, or NO_INDEX.
int64_t initializer_count(Lower *lower, Node *initializer, const Type *element);

// ---- declarations.c, placement.c, settings.c

void declare(Lower *lower, Node *node);
void lower_declaration(Lower *lower, Node *node);
Value new_local(Lower *lower, const char *name, const Type *type);
// Binds a scalar variable that starts as `temp`.
void bind_scalar(Lower *lower, Node *declarator, const Type *type, IrTemp *temp);
void bind_place(Lower *lower, Node *declarator, Value place);
// Applies `address`, `bank` and `align`. Returns an address that is known only at run time, or NULL.
IrExpr *place_object(Lower *lower, Node *declarator, IrObject *object);
void finish_objects(Lower *lower);
void declare_param(Lower *lower, Node *node);
int bound_color(Lower *lower, const Node *socket);
void check_settings(Lower *lower);

// ---- sockets.c, channels.c, transfers.c

void declare_socket(Lower *lower, Node *node);
bool share_color(const IrChannel *a, const IrChannel *b);
void note_use(Lower *lower, Channel *socket, bool sends, Location at);
void note_first(Location *first, Location at);
void assign_queues(Lower *lower);
void declare_channel(Lower *lower, Node *node);
// NULL after an error.
Channel *lower_channel(Lower *lower, Node *node, bool must_be_socket);
void note_wait(Lower *lower, const Channel *channel);
Value lower_next(Lower *lower, Node *node);
IrExpr *read_channel(Lower *lower, Value receive, const Type *type);
void write_channel(Lower *lower, Channel *channel, IrExpr *value, Packing packing);
IrExpr *as_wavelet(Lower *lower, IrExpr *value);
IrExpr *low_half(Lower *lower, IrExpr *wavelet, ScalarType type);
void lower_send(Lower *lower, Node *assignment);
void save_descriptor(Lower *lower, Value place, Value channel);
void load_stream(Lower *lower, Channel *stream, Value source);

// ---- messages.c, dispatch.c

// Whether `call` is for a handler at the other end of `socket`.
bool is_handler_call(Lower *lower, const Channel *socket, const Node *call);
void lower_handler_call(Lower *lower, Channel *socket, Node *call);
void lower_dispatch(Lower *lower, Node *node);
// Starts a frame for code that runs as a task of its own, and returns the context to go back to.
Context enter_task(Lower *lower, const char *name, Location at);
void leave_task(Lower *lower, Context outside);
void finish_handlers(Lower *lower);

// ---- calls.c, arguments.c, builtins.c, probes.c

NodeTest is_user_call;
Value lower_call(Lower *lower, Node *node, Hint hint);
void lower_return(Lower *lower, Node *node);

typedef struct Arguments {
  Frame *callee;
  VEC(IrExpr *) values;
  VEC(IrTemp *) params;
  Text key;         // all that is built into the callee
  bool by_address;  // arrays come as addresses, so that one copy serves them all
  IrBlock prologue; // of the callee
} Arguments;

// Evaluates a call's arguments and binds the callee's parameters. False after an error.
bool pass_arguments(Lower *lower, Node *call, Arguments *arguments, Hint hint);
Value lower_builtin(Lower *lower, const char *name, Node *call, Hint hint);
// Whether such a call of a built-in gives a value.
bool may_send_builtin(const char *name, size_t count);
Value lower_print(Lower *lower, Node *call, Hint hint);
Value lower_assert(Lower *lower, Node *call, Hint hint);

// ---- statements.c, assignments.c, loops.c, sums.c, parallel.c

void lower_statement(Lower *lower, Node *node);
void lower_sequence(Lower *lower, Nodes statements);
void lower_assignment(Lower *lower, Node *node);
// What `d <+- e` or its kin makes of the value that `d` has.
Value updated_value(Lower *lower, Node *assignment, Value current);
Node *loop_range(Node *header);
// Opens each loop inside the one before. False if the body can never run; close them either way.
bool open_loops(Lower *lower, Nodes headers);
void open_walk_loop(Lower *lower, Node *header);
void close_loops(Lower *lower, const Loop *outer);
// The bounds of a range that must be constant. False after an error.
bool constant_range(Lower *lower, Node *range, int64_t *low, int64_t *high);
Value loop_index(Lower *lower, Binding *binding, const Node *name);
void lower_for(Lower *lower, Node *node);
// Takes from `headers` the loops that the statement's `∑` adds over.
Nodes take_summed_loops(Lower *lower, Nodes *headers, Node *statement);
Value lower_sum(Lower *lower, Node *node, Hint hint);
void lower_parallel(Lower *lower, Node *node);
