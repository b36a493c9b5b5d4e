// Workers and the network to them, simulated in one thread on a clock of its own. Every frame is
// delayed, and now and then a fault strikes. The workers run the real protocol and real actors.
#pragma once

#include "base/random.h"
#include "bus/dispatcher.h"
#include "bus/hand.h"

enum {
    NETWORK_PATIENCE_MS = 2000
};

typedef enum fault {
    FAULT_KILL,
    FAULT_KILL_STAGE,
    FAULT_FREEZE,
    FAULT_PARTITION,
    FAULT_LOSE,
    FAULT_OVERTAKE,
    FAULT_ECHO, // A frame comes again, much later.
    FAULT_JOIN,
    FAULT_DRAIN,
    FAULT_KINDS,
} fault;

typedef struct node node;

typedef struct packet {
    int64_t due_ms;
    node *worker; // At one end of it. The stage is at the other.
    bool is_for_stage;
    lz_bus_frame frame;
} packet;

typedef struct network {
    lz_carrier carrier;
    const lz_production *production;
    lz_rng dice;
    int64_t now_ms;
    LZ_ARRAY(node *) nodes;
    LZ_ARRAY(packet) packets;
    uint32_t frames_to_fault;
    uint32_t faults_left;
    uint64_t *counts; // By kind of fault.

    // For the owner.
    lz_dispatcher *dispatcher; // Of the live stage. Killing the stage fails it, and sets this NULL.
    uint32_t deaths;           // Zero it as the run moves on. No third is dealt.
} network;

/// Starts one or two workers for each service. The network must then stay where it is.
void network_start(network *self, const lz_production *production, uint64_t seed, uint32_t faults,
                   uint64_t counts[FAULT_KINDS]);

void network_free(network *self);
