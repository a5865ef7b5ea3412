BUS ?= axi-lite
BUILD ?= build
RISCV ?= riscv64-unknown-elf-
PICORV32 ?= $(shell python -c 'import pythondata_cpu_picorv32 as p; print(p.data_location)')

SUFFIX := $(subst -,_,$(BUS))
CORE := $(BUILD)/x25519_$(SUFFIX).v
SYSTEM := $(BUILD)/$(SUFFIX)/Vsystem

.PHONY: run
run: $(SYSTEM) $(BUILD)/firmware.hex
	$(SYSTEM) +firmware=$(BUILD)/firmware.hex

# This also writes the driver, which is the same for both buses.
$(CORE):
	curvescope export x25519 --bus $(BUS) -o $(BUILD)

$(BUILD)/firmware.hex: start.s firmware.c ram.ld $(CORE)
	$(RISCV)gcc -march=rv32i -mabi=ilp32 -std=c99 -O2 -Wall -Wextra -Werror -pedantic \
	    -ffreestanding -nostdlib -T ram.ld -I$(BUILD) \
	    start.s firmware.c $(BUILD)/x25519_driver.c -lgcc -o $(BUILD)/firmware.elf
	$(RISCV)objcopy -O verilog $(BUILD)/firmware.elf $@

$(SYSTEM): system.v $(CORE)
	verilator --binary --quiet -Wno-fatal -Wno-lint -Wno-style -DBUS_$(SUFFIX) --top-module system \
	    --Mdir $(@D) system.v $(CORE) "$(PICORV32)/picorv32.v"
