# Short commands for Debian and Ubuntu. They install what is missing, and call CMake.

PRESET ?= release
BUILD := $(if $(filter release,$(PRESET)),build,build-$(PRESET))

PACKAGES := g++ cmake ninja-build pkg-config libfmt-dev libspdlog-dev libhwy-dev libdlpack-dev \
            liblapack-dev liblapacke-dev libprotozero-dev \
            libgtest-dev libgmock-dev libbenchmark-dev libcli11-dev nlohmann-json3-dev \
            libminizip-dev zlib1g-dev
JDK = $(if $(shell command -v javac),,default-jdk-headless)
COMPARE := $(BUILD)/compare-env/bin/python benchmarks/compare

.PHONY: library demo test test-large benchmarks compare compare-ops compare-models compare-env \
        compare-jvm jvm reference packages portable dependencies configure clean

library: configure
	cmake --build $(BUILD) --target ndops ndops_command

demo: configure
	cmake --build $(BUILD) --target demo
	$(BUILD)/bin/demo $(BUILD)/lib/libndops.so

test: configure
	cmake --build $(BUILD)
	ctest --preset $(PRESET) --verbose

test-large: configure
	cmake --build $(BUILD) --target large_tests
	$(BUILD)/bin/large_tests

benchmarks: configure
	cmake --build $(BUILD) --target benchmarks/all
	set -e; for program in $(BUILD)/bin/benchmark_*; do $$program; done

compare: compare-ops compare-models

compare-ops: compare-env
	$(COMPARE)/compare.py $(BUILD) --chart $(BUILD)/performance.svg

compare-models: compare-env
	$(COMPARE)/compare_models.py $(BUILD) --chart $(BUILD)/models.svg
	$(COMPARE)/compare_quantised.py

compare-env: library
	@cmake/install-packages python3-dev python3-venv maven
	cmake --build $(BUILD) --target machine_limits
	cmake --install $(BUILD) --prefix $(BUILD)/compare-prefix >/dev/null
	python3 -m venv $(BUILD)/compare-env
	$(BUILD)/compare-env/bin/pip install --quiet --upgrade pip
	$(BUILD)/compare-env/bin/pip install --quiet matplotlib onnxruntime onnxscript openvino torch \
	  torchvision transformers . -C cmake.define.NDOPS_PREFIX=$(abspath $(BUILD))/compare-prefix

jvm: library
	@cmake/install-packages maven patchelf $(JDK)
	mvn --batch-mode --quiet --file bindings/jvm -Dndops.build=$(abspath $(BUILD)) -DskipTests install

compare-jvm: jvm
	python3 benchmarks/jvm/compare_backends.py $(BUILD)

reference: configure
	cmake --build $(BUILD) --target op_reference
	$(BUILD)/bin/op_reference docs/ops

packages: configure
	@cmake/install-packages dpkg-dev file patchelf python3-dev python3-venv
	cmake --build $(BUILD) --target ndops_command
	rm -rf $(BUILD)/packages
	cpack --config $(BUILD)/CPackConfig.cmake
	cmake/build-wheel $(BUILD)

portable: dependencies
	@cmake/install-packages patchelf python3-dev python3-venv maven $(JDK)
	cmake/portable/build $(CMAKE_FLAGS)

dependencies:
	@cmake/install-packages $(PACKAGES)

configure: dependencies
	cmake --preset $(PRESET) $(CMAKE_FLAGS)

clean:
	rm -rf $(BUILD)
