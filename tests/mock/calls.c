/* What every call does, as its row says. */
#include <stdlib.h>
#include <string.h>

#include "tests/mock/log.h"
#include "tests/mock/mock.h"

static FILE *log_file;
static _Atomic uint64_t *counter;

__attribute__((constructor)) static void open_files(void)
{
    const char *log_path = getenv("MOCK_LOG");
    const char *counter_path = getenv("MOCK_COUNTER");
    if (log_path && !(log_file = fopen(log_path, "a"))) {
        perror(log_path);
        abort();
    }
    if (counter_path)
        counter = map_counter(counter_path);
}

static void fill_array(const struct api_param *param, const uint64_t *words, uint8_t *elements)
{
    uint64_t count = words[param->count];
    if (param->actual != API_NO_PARAM) {
        bool is_own = param->type == TYPE_HANDLE;
        uint32_t available = is_own ? 1 : 2;
        if (words[param->actual])
            *(uint32_t *)pointer_in(words[param->actual]) = available;
        count = count < available ? count : available;
    }
    size_t size = api_element_size(param->type, param->group, sizeof(void *));
    for (size_t i = 0; elements && i < count; i++)
        make_element(param->type, param->group, elements + i * size);
}

static int32_t fill_outputs(const struct api_function *function, const uint64_t *words)
{
    int32_t status = 0;
    /* Backwards, since an array or answer overwrites the count that follows it. */
    for (unsigned i = function->param_count; i-- > 0;) {
        const struct api_param *param = &function->params[i];
        void *output = pointer_in(words[i]);
        if (param->form == FORM_OUT && output)
            make_element(param->type, param->group, output);
        else if (param->form == FORM_OUT_ARRAY)
            fill_array(param, words, output);
        else if (param->form == FORM_QUERY)
            status = answer_query(function->params[param->selector].group,
                                  (uint32_t)words[param->selector], (size_t)words[param->count],
                                  output, pointer_in(words[param->actual]));
    }
    return status;
}

static uint64_t make_result(const struct api_function *function, const uint64_t *words)
{
    if (function->id == FN_clGetExtensionFunctionAddress ||
        function->id == FN_clGetExtensionFunctionAddressForPlatform)
        return (uintptr_t)find_entry(pointer_in(words[function->param_count - 1]));
    uint64_t result = 0;
    if (function->result.type != TYPE_NOTHING)
        make_element(function->result.type, function->result.group, &result);
    return result;
}

static uint64_t callback_argument(const struct api_param *wanted,
                                  const struct api_function *function, const uint64_t *words,
                                  uint64_t result)
{
    if (wanted->form == FORM_STRING)
        return (uintptr_t) "the mock reports an error";
    for (unsigned i = 0; i < function->param_count; i++) {
        const struct api_param *param = &function->params[i];
        bool is_named_type = param->form == FORM_VALUE && param->group == wanted->group &&
                             (param->type == TYPE_HANDLE || param->type == TYPE_CONSTANT);
        if (strcmp(param->name, wanted->name) == 0 ||
            (is_named_type && param->type == wanted->type))
            return words[i];
    }
    return wanted->type == TYPE_HANDLE ? result : 0;
}

static void run_callback(const struct api_function *function, const uint64_t *words,
                         uint64_t result)
{
    for (unsigned i = 0; i < function->param_count; i++) {
        if (function->params[i].form != FORM_CALLBACK || !words[i])
            continue;
        const struct api_function *callback = &api_functions[function->params[i].group];
        uint64_t arguments[API_MAX_PARAMS] = {0};
        for (unsigned j = 0; j < callback->param_count; j++)
            arguments[j] = callback_argument(&callback->params[j], function, words, result);
        api_invokers[callback->id]((api_entry)pointer_in(words[i]), arguments);
    }
}

uint64_t handle_call(enum function_id id, const uint64_t *words)
{
    const struct api_function *function = &api_functions[id];
    if (counter && id == FN_clSetKernelArg)
        ++*counter;
    int32_t status = fill_outputs(function, words);
    uint64_t result = status ? (uint32_t)status : make_result(function, words);
    if (log_file)
        log_call(log_file, identity.name, function, words, result);
    run_callback(function, words, result);
    return result;
}
