import { serve } from './shared/fastify.js';
import { TunedModule } from './shared/tuned.module.js';

await serve(TunedModule);
