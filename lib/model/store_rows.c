#include "model/store_rows.h"

#define ROWS(member, type) offsetof(struct facts, member), sizeof(struct type)
#define AT(type, member) offsetof(struct type, member)

/* clang-format off */
const struct fact_layout fact_layouts[FACT_TABLES] = {
    [TABLE_INPUT] = {"input", ROWS(inputs, input), 1, 8, {
        {AT(input, path), TABLE_STRING}, {AT(input, format), TABLE_STRING}, {AT(input, producer), TABLE_STRING},
        {AT(input, subject), TABLE_STRING}, {AT(input, family), FIELD_NUMBER}, {AT(input, flags), FIELD_NUMBER},
        {AT(input, tick), FIELD_AMOUNT}, {AT(input, elapsed), FIELD_AMOUNT}}},
    [TABLE_DIAGNOSTIC] = {"diagnostic", ROWS(diagnostics, diagnostic), 0, 2, {
        {AT(diagnostic, input), TABLE_INPUT}, {AT(diagnostic, text), TABLE_STRING}}},
    [TABLE_METRIC] = {"metric", ROWS(metrics, metric), 1, 4, {
        {AT(metric, name), TABLE_STRING}, {AT(metric, family), FIELD_NUMBER}, {AT(metric, unit), TABLE_STRING},
        {AT(metric, scale), FIELD_AMOUNT}}},
    [TABLE_WHOLE] = {"whole", ROWS(wholes, whole), 1, 3, {
        {AT(whole, input), TABLE_INPUT}, {AT(whole, metric), TABLE_METRIC}, {AT(whole, total), FIELD_AMOUNT}}},
    [TABLE_ITEM] = {"item", ROWS(items, item), 1, 8, {
        {AT(item, kind), FIELD_NUMBER}, {AT(item, name), TABLE_STRING}, {AT(item, file), TABLE_STRING},
        {AT(item, object), TABLE_STRING}, {AT(item, serial), FIELD_NUMBER}, {AT(item, flags), FIELD_NUMBER},
        {AT(item, line), FIELD_NUMBER}, {AT(item, base), TABLE_ITEM}}},
    [TABLE_NODE] = {"node", ROWS(nodes, node), 1, 4, {
        {AT(node, input), TABLE_INPUT}, {AT(node, parent), TABLE_NODE}, {AT(node, item), TABLE_ITEM},
        {AT(node, instance), FIELD_NUMBER}}},
    [TABLE_COST] = {"cost", ROWS(costs, cost), 1, 6, {
        {AT(cost, node), TABLE_NODE}, {AT(cost, metric), TABLE_METRIC}, {AT(cost, tally.count), FIELD_AMOUNT},
        {AT(cost, tally.total), FIELD_AMOUNT}, {AT(cost, tally.min), FIELD_AMOUNT},
        {AT(cost, tally.max), FIELD_AMOUNT}}},
    [TABLE_ATTRIBUTE] = {"attribute", ROWS(attributes, attribute), 1, 3, {
        {AT(attribute, node), TABLE_NODE}, {AT(attribute, key), FIELD_NUMBER}, {AT(attribute, value), TABLE_STRING}}},
    [TABLE_ARC] = {"arc", ROWS(arcs, arc), 1, 3, {
        {AT(arc, caller), TABLE_ITEM}, {AT(arc, callee), TABLE_ITEM}, {AT(arc, calls), FIELD_AMOUNT}}},
    [TABLE_LINE] = {"line", ROWS(lines, source_line), 1, 3, {
        {AT(source_line, item), TABLE_ITEM}, {AT(source_line, file), TABLE_STRING},
        {AT(source_line, line), FIELD_NUMBER}}},
    [TABLE_STACK] = {"stack", ROWS(stacks, stack), 1, 3, {
        {AT(stack, parent), TABLE_STACK}, {AT(stack, item), TABLE_ITEM}, {AT(stack, line), FIELD_NUMBER}}},
    [TABLE_NODE_STACK] = {"node_stack", ROWS(node_stacks, node_stack), 1, 4, {
        {AT(node_stack, node), TABLE_NODE}, {AT(node_stack, position), FIELD_NUMBER},
        {AT(node_stack, caption), TABLE_STRING}, {AT(node_stack, stack), TABLE_STACK}}},
};
/* clang-format on */

amounts *amounts_of(struct facts *facts, unsigned owner, enum fact_table *ids)
{
    *ids = owner == 0 ? TABLE_ITEM : owner == 1 ? TABLE_ARC : TABLE_LINE;
    return owner == 0 ? &facts->self : owner == 1 ? &facts->arc_costs : &facts->line_costs;
}
