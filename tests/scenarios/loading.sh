# shellcheck shell=bash
# However a program reaches OpenCL, its calls are recorded once and go where they would have gone.

readonly ONE_LOOKUP='["clGetPlatformIDs", "clGetPlatformInfo"]'

system_loader() {
    ldd "$BIN/libplugin.so" | awk '$1 == "libOpenCL.so.1" { print $3 }'
}

# expect_lookups COUNT COMMAND...: it behaves as untraced, and looks up a platform so many times.
expect_lookups() {
    expect_same_as_untraced a.cltrace "${@:2}"
    expect_equal "$STATUS" 0
    expect_trace a.cltrace "calls | map(.function) == ([range($1) | $ONE_LOOKUP] | add)"
}

# A plug-in and its own copy of a library under another name, as a Python wheel ships them.
make_wheel() {
    mkdir "$1"
    LC_ALL=C sed "s/libOpenCL\.so\.1/lib$1.so.1/g" "$BIN/libplugin.so" >"$1/plugin.so"
    LC_ALL=C sed "s/libOpenCL\.so\.1/lib$1.so.1/g" "$2" >"$1/lib$1.so.1"
    export LD_LIBRARY_PATH=$PWD/$1${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

link_to_vendor() {
    cc -o "$1" -xc - -L"$BIN" -Wl,-rpath,"$BIN" -lvendor "${@:2}"
}

use_khronos_loader() {
    [[ -f ${TEST_KHRONOS_LOADER:-}/libOpenCL.so.1 ]] ||
        skip "TEST_KHRONOS_LOADER does not name a folder with the Khronos libOpenCL.so.1"
    export LD_LIBRARY_PATH=$TEST_KHRONOS_LOADER
}

test_dlopen_by_any_name_or_path() {
    use_drivers mock
    cp "$(system_loader)" "renamed loader"
    expect_lookups 4 loading dlopen libOpenCL.so libOpenCL.so.1 "$(system_loader)" "./renamed loader"
}

test_dlvsym() {
    use_drivers mock
    expect_lookups 1 loading dlvsym libOpenCL.so.1
}

test_lookups_in_the_global_scope() {
    use_drivers mock
    expect_lookups 3 loading global libOpenCL.so.1
}

test_a_probe_for_a_function_that_the_library_lacks_still_fails() {
    expect_lookups 1 loading probes "$BIN/libvendor.so"
    expect_contains stdout "clGetPlatformIDs: absent" "clRetainDevice: absent" "clGetDeviceIDs: found"
}

test_each_library_of_a_process_gets_its_own_calls() {
    use_drivers mock
    expect_lookups 3 loading dlopen libOpenCL.so.1 "$BIN/libvendor.so" libOpenCL.so.1
    expect_equal "$(paste -s stdout)" $'Mock\tVendor\tMock'
}

test_each_local_plugin_keeps_its_own_renamed_loader() {
    use_drivers mock
    make_wheel Wheel1 "$(system_loader)"
    make_wheel Wheel2 "$BIN/libvendor.so"
    expect_lookups 3 loading plugins Wheel1/plugin.so Wheel2/plugin.so "$BIN/libplugin.so"
    expect_equal "$(paste -s stdout)" $'Mock\tVendor\tMock'
}

test_a_global_plugin_whose_constructor_waits_for_a_thread_that_calls() {
    expect_same_as_untraced a.cltrace timeout -s KILL 20 loading load "$BIN/libeager.so"
    expect_equal "$STATUS $(call_count clSetKernelArg a.cltrace)" "0 2"
}

test_a_loader_that_is_unloaded_and_replaced() {
    use_drivers mock
    make_wheel Wheel2 "$BIN/libvendor.so"
    expect_lookups 4 loading reloaded Wheel2/plugin.so "$BIN/libplugin.so" Wheel2/plugin.so \
        "$BIN/libplugin.so"
}

test_a_vendor_library_linked_directly() {
    link_to_vendor direct <<<'int clGetPlatformIDs(int, void *, int *);
        int main(void) { int count; return clGetPlatformIDs(0, 0, &count) + count; }'
    expect_status 1 traced a.cltrace ./direct
    expect_trace a.cltrace 'calls | length == 1 and .[0].args.num_platforms == 1'
}

test_calling_a_function_that_the_library_lacks_fails_as_untraced() {
    link_to_vendor newer -Wl,--no-as-needed -lvendor -Wl,-z,lazy,--warn-unresolved-symbols \
        -shared -fPIC 2>/dev/null <<<'int clRetainDevice(void *);
        void print_platform(void) { clRetainDevice(0); }'
    expect_same_as_untraced a.cltrace loading plugins ./newer
    expect_equal "$STATUS" 127
    expect_trace a.cltrace 'calls[0] | .function == "clRetainDevice" and .returned == false'
}

test_a_driver_with_the_shims_functions_in_its_table_does_not_loop() {
    use_drivers "$BIN/libvendor.so"
    capture loading dlopen libOpenCL.so.1
    expect_equal "$(<stdout)" Vendor
    expect_status 0 traced a.cltrace loading dlopen libOpenCL.so.1
    expect_equal "$(<stdout)" Vendor
    expect_trace a.cltrace "calls | map(select(.depth // 0 | . == 0).function) == $ONE_LOOKUP"
}

expect_layer_to_reach_a_deepbind_plugin() {
    use_drivers pocl
    OPENCL_LAYERS=$SHIM CLTRACE_OUTPUT=a.cltrace loading deepbind "$BIN/libplugin.so" >stdout
    expect_contains stdout Portable
    expect_trace a.cltrace 'calls("clGetPlatformInfo") | length == 1'
}

expect_preload_and_layer_to_record_once() {
    use_drivers pocl
    OPENCL_LAYERS=$SHIM expect_status 0 traced a.cltrace twin_gcc Portable
    expect_trace a.cltrace 'calls | length == 18'
    OPENCL_LAYERS=$SHIM expect_status 0 traced a.cltrace twin_gcc_dyn Portable
    expect_trace a.cltrace 'calls | length == 18'
}

test_as_a_layer_it_reaches_a_deepbind_plugin() {
    expect_layer_to_reach_a_deepbind_plugin
}

test_as_preload_and_layer_it_records_each_call_once() {
    expect_preload_and_layer_to_record_once
}

test_the_khronos_loader_in_each_of_those_ways() {
    use_khronos_loader
    use_drivers mock
    expect_lookups 1 loading dlopen libOpenCL.so.1
    expect_lookups 1 loading plugins "$BIN/libplugin.so"
    expect_layer_to_reach_a_deepbind_plugin
    expect_preload_and_layer_to_record_once
    expect_status 0 cltrace info a.cltrace
    expect_contains stdout "$TEST_KHRONOS_LOADER"
}
