import { build } from './checkout.js';

build({ force: process.argv.includes('--force') });
