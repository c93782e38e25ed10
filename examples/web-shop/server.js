// A shop with one product. Orders of 100 or more ship free.
import { createServer } from 'node:http';
import { env } from 'node:process';
import { URL } from 'node:url';

const PRICE = 25;
const SHIPPING_FEE = 8;
const FREE_FROM = 100;

// A fault is switched on by a variable at start-up, or by a request later.
const faults = new Set([env.SHOP_FAULT]);

function orderStatus(quantity) {
  if (faults.has('sold-out')) return 'Sold out';
  const goods = quantity * PRICE;
  const shipsFree = goods >= FREE_FROM && !faults.has('shipping');
  return `Total: ${goods + (shipsFree ? 0 : SHIPPING_FEE)} EUR`;
}

function page(quantity) {
  return `<!doctype html>
    <html lang="en">
      <title>Shop</title>
      <h1>Teapot, ${PRICE} EUR</h1>
      <form>
        <label>Quantity <input name="quantity" type="number" min="1" value="1"></label>
        <button>Order</button>
      </form>
      <p role="status">${quantity > 0 ? orderStatus(quantity) : ''}</p>
    </html>`;
}

// Only Faultline sets the token, so requests cannot switch on a fault anywhere else.
function maySwitchFaults(request) {
  const token = env.FAULTLINE_FAULT_TOKEN;
  return Boolean(token) && request.headers.authorization === `Bearer ${token}`;
}

createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  if (request.method === 'GET' && pathname === '/') {
    response.writeHead(200, { 'content-type': 'text/html' });
    response.end(page(Number(searchParams.get('quantity'))));
  } else if (request.method === 'POST' && pathname === '/faults' && maySwitchFaults(request)) {
    faults.add(searchParams.get('name'));
    response.writeHead(204).end();
  } else {
    response.writeHead(404).end();
  }
}).listen(8080, '127.0.0.1');
