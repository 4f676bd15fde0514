# Cargo fetches and builds all that these need.
BENCHES = --manifest-path benches/Cargo.toml --target-dir target

.PHONY: run test bench lint

run:
	cargo run --locked

test:
	cargo test --locked

# LuaJIT is built from source, which takes a C compiler.
bench:
	cargo run --locked --release $(BENCHES) -- $(ONLY)

lint:
	cargo fmt --check
	cargo fmt --check --manifest-path benches/Cargo.toml
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --no-default-features -- -D warnings
	cargo clippy --locked --no-default-features --features world -- -D warnings
	cargo clippy --locked --all-targets $(BENCHES) -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps
