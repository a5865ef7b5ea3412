// The C interface of a Verilated model. The loops live here because a call from Python costs more
// than a clock cycle does.
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "Vtop.h"
#include "Vtop___024root.h"
#include "verilated_syms.h"

namespace {

struct Variable {
    std::string path;
    uint8_t* data;
    size_t row_size;
    size_t size;
};

struct Model {
    VerilatedContext context;
    Vtop top{(context.threads(1), &context)};
    std::vector<Variable> variables;
};

}  // namespace

extern "C" {

Model* model_open() {
    auto* model = new Model;
    for (const auto& [scope_name, scope] : *model->context.scopeNameMap()) {
        if (!scope->varsp()) continue;
        for (const auto& [name, variable] : *scope->varsp()) {
            if (variable.isParam()) continue;
            model->variables.push_back({std::string(scope_name) + "." + name,
                                        static_cast<uint8_t*>(variable.datap()), variable.entSize(),
                                        variable.totalSize()});
        }
    }
    model->top.eval();
    return model;
}

void model_close(Model* model) { delete model; }

void model_settle(Model* model) { model->top.eval(); }

// Describes variable `index`. Returns its path, or null past the last one.
const char* model_variable(Model* model, size_t index, uint8_t** data, size_t* row_size) {
    if (index >= model->variables.size()) return nullptr;
    const Variable& variable = model->variables[index];
    *data = variable.data, *row_size = variable.row_size;
    return variable.path.c_str();
}

// Copies every variable to `state`, or back from it. Returns the bytes needed; `state` may be null.
size_t model_copy(Model* model, uint8_t* state, bool restore) {
    size_t offset = 0;
    for (const Variable& variable : model->variables) {
        if (state && restore) std::memcpy(variable.data, state + offset, variable.size);
        if (state && !restore) std::memcpy(state + offset, variable.data, variable.size);
        offset += variable.size;
    }
    if (restore) model->top.eval();
    return offset;
}

size_t model_advance(Model* model, size_t cycles, size_t stop_count, uint8_t** stops,
                     size_t record_count, uint8_t** records, size_t* sizes, uint8_t* rows) {
    for (size_t cycle = 0; cycle < cycles; cycle++) {
        for (size_t i = 0; i < stop_count; i++)
            if (*stops[i]) return cycle;
        for (size_t i = 0; i < record_count; rows += sizes[i++])
            std::memcpy(rows, records[i], sizes[i]);
        model->top.clk = 1;
        model->top.eval();
        model->top.clk = 0;
        model->top.eval();
    }
    return cycles;
}
}
