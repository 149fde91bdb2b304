package shapes

import kotlin.math.PI

/**
 * A figure in the plane.
 */
sealed interface Shape {
    val area: Double
}

data class Circle(val radius: Double) : Shape {
    override val area get() = PI * radius * radius
}

data class Rectangle(val width: Double, val height: Double) : Shape {
    override val area get() = width * height // never negative
}

/* Comments /* nest */ in Kotlin,
   so this line is still one. */
fun describe(shapes: List<Shape>) = """
    // ${shapes.size} shapes
    // ${shapes.sumOf { it.area }} in all
""".trimIndent()
