/* Kotlin sources and klibs. */
#include "support/support.h"

TEST(sample_source)
{
    assert_rows(view("size $SAMPLES/kotlin/Shapes.kt"), "kind|files|lines|code|comment|blank|ir_bytes",
                "source|1|25|15|5|5|?\n");
}
