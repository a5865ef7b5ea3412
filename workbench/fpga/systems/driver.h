/* A driver for the core %%name on a bus, written by curvescope. It is C99, and needs no library.
 *
 *     %%{name}_device device;
 *     if (%%{name}_open(&device, (void *)ADDRESS) == %%{NAME}_OK)
 *         status = %%{name}_run_%%first(&device, ...);
 *
 * A value is an array of 32-bit words, the least significant first. Results are written only with
 * %%{NAME}_OK. One thread may use a device at a time.
 */
#ifndef %%{NAME}_DRIVER_H
#define %%{NAME}_DRIVER_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The registers, by their offsets in bytes. */
%%registers

/* The bits of STATE. */
%%state
#define %%{NAME}_STATE_WORDS_SHIFT %%shift /* With DONE, the response's unread words start here */

#define %%{NAME}_MAGIC %%magic
#define %%{NAME}_IDENTITY %%identity

/* What the functions return: the core's status, or a negative number for a failure. */
enum {
%%statuses
    %%{NAME}_NOT_FOUND = -1,  /* No core with this register map is at that address */
    %%{NAME}_OTHER_CORE = -2, /* It is another core, or one for other parameters */
    %%{NAME}_TOO_WIDE = -3,   /* An input has more bits than its field, so nothing was sent */
    %%{NAME}_TIMEOUT = -4,    /* `patience` ran out, and the core has been reset */
    %%{NAME}_GARBLED = -5     /* A word was lost or is left over, and the core has been reset */
};

typedef uint32_t %%{name}_reader(void *bus, uint32_t offset);
typedef void %%{name}_writer(void *bus, uint32_t offset, uint32_t value);

typedef struct {
    %%{name}_reader *read;
    %%{name}_writer *write;
    void *bus;
    /* How many times a wait reads STATE before it gives up. Opening sets it to %%patience. */
    uint32_t patience;
} %%{name}_device;

/* Checks that the right core is at `base`, and resets it. Those addresses must not be cached. */
int %%{name}_open(%%{name}_device *device, void *base);
/* The same, for registers that are reached through your own functions. They are given `bus`. */
int %%{name}_open_with(%%{name}_device *device, %%{name}_reader *reader, %%{name}_writer *writer, void *bus);

/* Abandons every request and response, and clears an error. */
void %%{name}_reset(%%{name}_device *device);
/* Lets the pin irq be high while a response waits, or after an error. */
void %%{name}_enable_interrupt(%%{name}_device *device, int enabled);
/* With READY a `start` does not wait, and with DONE a `finish` does not. */
uint32_t %%{name}_state(%%{name}_device *device);
/* The latency of the last request, or the time of several that overlapped. */
uint32_t %%{name}_cycles(%%{name}_device *device);

/* Each operation has three functions. `run` abandons whatever was in hand, sends a request and
 * waits for its results. `start` sends one behind those in hand, and `finish` waits for the oldest.
 */
%%commands
#ifdef __cplusplus
}
#endif

#endif
