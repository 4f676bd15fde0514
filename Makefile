# Cargo fetches and builds all that these need, clingo too. That takes cmake and a C++ compiler.
CLINGO = --locked --features clingo
BENCHES = --manifest-path benches/Cargo.toml --target-dir target

# CMake 4 refuses clingo's build files without it.
export CMAKE_POLICY_VERSION_MINIMUM = 3.5

.PHONY: run test bench lint tools

run: tools
	cargo run $(CLINGO)

test: tools
	cargo test $(CLINGO)

bench: tools
	cargo run $(CLINGO) --release $(BENCHES) -- $(ONLY)

lint: tools
	cargo fmt --check
	cargo fmt --check --manifest-path benches/Cargo.toml
	cargo clippy $(CLINGO) --all-targets -- -D warnings
	cargo clippy --locked --all-targets -- -D warnings
	for feature in "" world tom observer emotion arena soccer; do \
		cargo clippy --locked --no-default-features --features "$$feature" -- -D warnings || exit; \
	done
	cargo clippy $(CLINGO) --all-targets $(BENCHES) -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps

tools:
	@if command -v cmake >/dev/null && command -v c++ >/dev/null; then :; \
	elif command -v apt-get >/dev/null; then \
		echo "Installing cmake and g++, which clingo is built with."; \
		root=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$root apt-get update -qq && $$root apt-get install -y -qq cmake g++; \
	elif command -v brew >/dev/null; then brew install cmake; \
	else echo "Install cmake and a C++ compiler, or do without clingo: cargo run, cargo test." >&2; exit 1; fi
