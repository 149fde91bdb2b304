/* The meaning of the elements of the XML of Memcheck, Helgrind and DRD. xml.c cuts them out of the stream, and
 * elements.c takes each. */
#pragma once

#include "formats/memcheck/records.h"
#include "formats/memcheck/xml_tree.h"

/* With --trace-children, documents nest. Forked children write into their parent's, each with an end tag of its own
 * and with no sign of who wrote what. */
struct document {
    uint32_t process; /* the one that is writing */
    uint32_t serial;
    bool finished, closed;             /* that process has had FINISHED; and the end tag */
    bool has_started;                  /* a forked child's own file has no RUNNING */
    bool has_no_limit, exits_at_error; /* by Valgrind's options */
    uint64_t line;
};

struct unique {
    uint32_t document, number;
    uint32_t record;
};

struct memcheck_xml {
    struct reading *reading;
    uint32_t input;
    struct records records;
    struct xml_tree tree; /* of the element that is being read */
    struct draft draft;
    struct text path;
    VEC(struct document) documents;
    uint32_t serial;
    SET(struct unique, 2) uniques;
    const char *other_tool; /* the refusal, if the file is another tool's */
};

void xml_open_document(struct memcheck_xml *xml, uint64_t line);
void xml_close_document(struct memcheck_xml *xml, uint64_t line);

/* The names of the elements that xml_take_element() wants. */
extern const char xml_elements[];

/* Takes the element that the tree holds, which started at that line. */
void xml_take_element(struct memcheck_xml *xml, uint64_t line);

/* Warns of each document that did not end. */
void xml_end(struct memcheck_xml *xml);
