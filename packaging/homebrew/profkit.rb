# packaging/homebrew/formula fills in the checkout, its commit and its version.
class Profkit < Formula
  desc "Tables, graphs and comparisons from profiles and build reports"
  url "file://@CHECKOUT@", using: :git, revision: "@COMMIT@"
  version "@VERSION@"
  license "MIT"

  depends_on "cmake" => :build
  depends_on "pkgconf" => :build
  depends_on "graphviz"
  depends_on "libarchive"
  depends_on "sqlite"
  depends_on "yajl"
  depends_on "zstd"

  uses_from_macos "libxml2"
  uses_from_macos "zlib"

  on_macos do
    depends_on "dwarfutils"
    depends_on "libelf"
  end

  on_linux do
    depends_on "elfutils"
  end

  def install
    system "cmake", "-S", ".", "-B", "build", "-DPROFKIT_TESTS=OFF", "-DPROFKIT_LIBIBERTY=OFF", *std_cmake_args
    system "cmake", "--build", "build"
    system "cmake", "--install", "build"
  end

  test do
    (testpath/"stacks.folded").write "main;parse 30\nmain;emit 10\n"
    assert_match "parse,30,75.00,", shell_output("#{bin}/profkit flat stacks.folded --csv")
    system bin/"profkit", "graph", "stacks.folded", "-o", "graph.svg"
    assert_match "parse", (testpath/"graph.svg").read
  end
end
