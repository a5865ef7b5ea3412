/* A driver for the core %%name on a bus, written by curvescope. */
#include "%%{name}_driver.h"

#define WORDS(bits) (((bits) + 31u) / 32u)

/* A list of fields ends with one of no bits. */
typedef struct {
    const uint32_t *words;
    uint32_t bits;
} input;

typedef struct {
    uint32_t *words;
    uint32_t bits;
} output;

static uint32_t load(void *base, uint32_t offset) {
    return ((volatile uint32_t *)base)[offset / 4];
}

static void store(void *base, uint32_t offset, uint32_t value) {
    ((volatile uint32_t *)base)[offset / 4] = value;
}

static uint32_t get(%%{name}_device *device, uint32_t offset) {
    return device->read(device->bus, offset);
}

static void put(%%{name}_device *device, uint32_t offset, uint32_t value) {
    device->write(device->bus, offset, value);
}

int %%{name}_open(%%{name}_device *device, void *base) {
    return %%{name}_open_with(device, load, store, base);
}

int %%{name}_open_with(%%{name}_device *device, %%{name}_reader *reader, %%{name}_writer *writer, void *bus) {
    device->read = reader;
    device->write = writer;
    device->bus = bus;
    device->patience = %%{patience}u;
    /* Nothing is written until it is certain whose registers these are. */
    if (get(device, %%{NAME}_REG_MAGIC) != %%{NAME}_MAGIC) return %%{NAME}_NOT_FOUND;
    if (get(device, %%{NAME}_REG_IDENTITY) != %%{NAME}_IDENTITY) return %%{NAME}_OTHER_CORE;
    %%{name}_reset(device);
    return %%{NAME}_OK;
}

void %%{name}_reset(%%{name}_device *device) {
    put(device, %%{NAME}_REG_RESET, 1);
}

void %%{name}_enable_interrupt(%%{name}_device *device, int enabled) {
    put(device, %%{NAME}_REG_INTERRUPT, enabled != 0);
}

uint32_t %%{name}_state(%%{name}_device *device) {
    return get(device, %%{NAME}_REG_STATE);
}

uint32_t %%{name}_cycles(%%{name}_device *device) {
    return get(device, %%{NAME}_REG_CYCLES);
}

static int fail(%%{name}_device *device, int cause) {
    %%{name}_reset(device);
    return cause;
}

static int await(%%{name}_device *device, uint32_t flag, uint32_t *state) {
    for (uint32_t polls = 0; polls < device->patience; polls++) {
        *state = %%{name}_state(device);
        if (*state & %%{NAME}_STATE_ERROR) return fail(device, %%{NAME}_GARBLED);
        if (*state & flag) return %%{NAME}_OK;
    }
    return fail(device, %%{NAME}_TIMEOUT);
}

/* A response that was left behind must not pass for the answer to the next request. */
static void tidy(%%{name}_device *device) {
    if (%%{name}_state(device) != %%{NAME}_STATE_READY) %%{name}_reset(device);
}

static int submit(%%{name}_device *device, uint32_t code, const input *fields) {
    uint32_t state, word = code;
    int status;
    for (const input *field = fields; field->bits; field++)
        if (field->bits % 32 && field->words[field->bits / 32] >> field->bits % 32)
            return %%{NAME}_TOO_WIDE;
    status = await(device, %%{NAME}_STATE_READY, &state);
    if (status != %%{NAME}_OK) return status;
    for (const input *field = fields; field->bits; field++)
        for (uint32_t i = 0; i < WORDS(field->bits); i++) {
            put(device, %%{NAME}_REG_REQUEST, word);
            word = field->words[i];
        }
    put(device, %%{NAME}_REG_REQUEST_LAST, word);
    return %%{NAME}_OK;
}

static int collect(%%{name}_device *device, const output *fields) {
    uint32_t state = 0, answer, length = 1;
    int status = await(device, %%{NAME}_STATE_DONE, &state);
    if (status != %%{NAME}_OK) return status;
    answer = get(device, %%{NAME}_REG_RESPONSE);
    for (const output *field = fields; field->bits && !answer; field++)
        length += WORDS(field->bits);
    if (state >> %%{NAME}_STATE_WORDS_SHIFT != length || answer > INT16_MAX)
        return fail(device, %%{NAME}_GARBLED);
    for (const output *field = fields; field->bits && !answer; field++)
        for (uint32_t i = 0; i < WORDS(field->bits); i++)
            field->words[i] = get(device, %%{NAME}_REG_RESPONSE);
    return (int)answer;
}
%%commands