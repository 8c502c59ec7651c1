import { FAILOVER_FAULTS } from './failovers.js';
import { REPLICA_FAULTS } from './replicas.js';
import { STORE_FAULTS } from './stores.js';

export const FAULTS = { ...STORE_FAULTS, ...REPLICA_FAULTS, ...FAILOVER_FAULTS };
