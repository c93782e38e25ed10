// Switches on the named fault in the running shop.
import { argv, env } from 'node:process';

const response = await globalThis.fetch(`http://127.0.0.1:8080/faults?name=${argv[2]}`, {
  method: 'POST',
  headers: { authorization: `Bearer ${env.FAULTLINE_FAULT_TOKEN}` },
});
if (!response.ok) throw new Error(`the shop refused the switch with status ${response.status}`);
