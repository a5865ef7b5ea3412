/* Computes vectors of RFC 7748 on the core, through its exported driver. */
#include "x25519_driver.h"

#define CONSOLE (*(volatile uint32_t *)0x10000000)
#define CORE ((void *)0x40000000)

/* Section 5.2 */
#define SCALAR "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4"
#define POINT "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c"
#define PRODUCT "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"
/* Section 6.1 */
#define BASE_POINT "0900000000000000000000000000000000000000000000000000000000000000"
#define ALICE_PRIVATE "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
#define ALICE_PUBLIC "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
#define BOB_PUBLIC "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"
#define SHARED_SECRET "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"

enum waiting { POLLING, INTERRUPT };

static void print(const char *text) {
    while (*text) CONSOLE = (uint8_t)*text++;
}

static int fail(const char *cause) {
    print(cause);
    return 1;
}

static void print_number(uint32_t number) {
    if (number >= 10) print_number(number / 10);
    CONSOLE = '0' + number % 10;
}

/* The RFC writes the lowest byte first, and of each byte the high digit first. */
static unsigned shift_of(unsigned digit) {
    return 4 * ((digit ^ 1) % 8);
}

static void from_hex(uint32_t words[8], const char *hex) {
    for (unsigned i = 0; i < 64; i++) {
        uint32_t value = hex[i] <= '9' ? hex[i] - '0' : hex[i] - 'a' + 10;
        words[i / 8] = (i % 8 ? words[i / 8] : 0) | value << shift_of(i);
    }
}

/* PicoRV32's own instruction `waitirq`, which sleeps until an interrupt is pending. */
static void wait_for_interrupt(void) {
    __asm__ volatile(".insn r 0x0b, 4, 4, zero, zero, zero");
}

/* Prints X25519(k, u), and tells whether it is wrong. */
static int check(x25519_device *core, enum waiting waiting, const char *name, const char *k_hex,
                 const char *u_hex, const char *expected) {
    uint32_t k[8], u[8], result[8];
    int status, is_wrong = 0;
    from_hex(k, k_hex);
    from_hex(u, u_hex);
    x25519_enable_interrupt(core, waiting == INTERRUPT);
    if (waiting == POLLING) {
        status = x25519_run_x25519(core, k, u, result);
    } else if ((status = x25519_start_x25519(core, k, u)) == X25519_OK) {
        wait_for_interrupt();
        if (!(x25519_state(core) & X25519_STATE_DONE)) return fail("woken too early\n");
        status = x25519_finish_x25519(core, result);
    }
    print(name);
    if (status != X25519_OK) return fail("the driver failed\n");
    for (unsigned i = 0; i < 64; i++) {
        char digit = "0123456789abcdef"[result[i / 8] >> shift_of(i) & 15];
        CONSOLE = (uint8_t)digit;
        is_wrong |= digit != expected[i];
    }
    print(is_wrong ? " is WRONG, after " : " is right, after ");
    print_number(x25519_cycles(core));
    print(" cycles\n");
    return is_wrong;
}

int main(void) {
    x25519_device core;
    int wrong = 0;
    if (x25519_open(&core, CORE) != X25519_OK) return fail("x25519 is not on the bus\n");
    wrong += check(&core, POLLING, "test vector:   ", SCALAR, POINT, PRODUCT);
    wrong += check(&core, INTERRUPT, "public key:    ", ALICE_PRIVATE, BASE_POINT, ALICE_PUBLIC);
    wrong += check(&core, INTERRUPT, "shared secret: ", ALICE_PRIVATE, BOB_PUBLIC, SHARED_SECRET);
    return wrong;
}
