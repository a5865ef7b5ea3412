// The C interface of a Verilated model. The loops live here because a call from Python costs more
// than a clock cycle does.
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "Vtop.h"
#include "Vtop__Syms.h"
#include "verilated_syms.h"

namespace {

struct Variable {
    std::string path;
    uint8_t* data;
    size_t row_size;
};

struct Model {
    VerilatedContext context;
    Vtop top{(context.threads(1), &context)};
    std::vector<Variable> variables;
};

// A list of these ends in a null address.
struct Span {
    const uint8_t* data;
    size_t size;
};

// Computes every wire anew from the registers, as at time 0. Older Verilators loop by themselves.
template <class Root>
auto settle(Root* root, int) -> decltype(Vtop___024root___eval_settle(root)) {
    Vtop___024root___eval_settle(root);
}

template <class Root>
void settle(Root* root, long) {
    for (bool first = true; Vtop___024root___eval_stl(root, first);) first = false;
}

}  // namespace

extern "C" {

Model* model_open() {
    auto* model = new Model;
    for (const auto& [scope_name, scope] : *model->context.scopeNameMap()) {
        if (!scope->varsp()) continue;
        for (const auto& [name, variable] : *scope->varsp()) {
            if (variable.isParam()) continue;
            model->variables.push_back({std::string(scope_name) + "." + name,
                                        static_cast<uint8_t*>(variable.datap()), variable.entSize()});
        }
    }
    model->top.eval();
    return model;
}

void model_close(Model* model) { delete model; }

// After a change of an input.
void model_evaluate(Model* model) { model->top.eval(); }

// After a change of anything else.
void model_settle(Model* model) { settle(model->top.rootp, 0); }

// Where all the variables lie.
void* model_state(Model* model, size_t* size) {
    *size = sizeof *model->top.rootp->vlSymsp;
    return model->top.rootp->vlSymsp;
}

// Describes variable `index`. Returns its path, or null past the last one.
const char* model_variable(Model* model, size_t index, uint8_t** data, size_t* row_size) {
    if (index >= model->variables.size()) return nullptr;
    const Variable& variable = model->variables[index];
    *data = variable.data, *row_size = variable.row_size;
    return variable.path.c_str();
}

size_t model_advance(Model* model, size_t cycles, const Span* stops, const Span* records,
                     uint8_t* rows) {
    for (size_t cycle = 0; cycle < cycles; cycle++) {
        for (const Span* stop = stops; stop->data; stop++)
            if (*stop->data) return cycle;
        for (const Span* record = records; record->data; rows += record++->size)
            std::memcpy(rows, record->data, record->size);
        model->top.clk = 1;
        model->top.eval();
        model->top.clk = 0;
        model->top.eval();
    }
    return cycles;
}
}
