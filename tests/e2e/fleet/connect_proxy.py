"""An HTTP proxy on loopback that wants a password, and tunnels to ports of 127.0.0.1 alone.

Whatever host is asked for, so a client that gets through cannot have resolved the name itself.
"""

import asyncio
import base64
import sys

AUTHORIZATION = b"Proxy-Authorization: Basic " + base64.b64encode(sys.argv[1].encode())


async def copy(reader, writer):
    try:
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    finally:
        writer.close()


async def serve(reader, writer):
    head = await reader.readuntil(b"\r\n\r\n")
    if AUTHORIZATION not in head:
        writer.write(b"HTTP/1.0 407 Proxy Authentication Required\r\n\r\n")
        writer.close()
        return
    target = head.split()[1].decode()
    far_reader, far_writer = await asyncio.open_connection("127.0.0.1", target.split(":")[-1])
    print("tunnel to", target, file=sys.stderr)
    writer.write(b"HTTP/1.0 200 OK\r\n\r\n")
    await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))


async def main():
    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    print("listening on port", server.sockets[0].getsockname()[1], file=sys.stderr)
    await server.serve_forever()


asyncio.run(main())
