// A site with one page, on this machine. It prints a prompt that asks for the page, and a "y" for
// the question that follows, so pipe it into an agent. It stops after one request, or a minute.
import { createServer } from 'node:http'

const PAGE = `<style>h1 { color: teal }</style><script>track()</script>
<h1>Opening hours</h1><p>We open at <b>nine</b>. See also <a href="/holidays">holidays</a>.</p>`

const server = createServer((_, response) => {
  response.writeHead(200, { 'content-type': 'text/html', connection: 'close' }).end(PAGE)
  server.close()
})
server.listen(0, '127.0.0.1', () => {
  console.log(`Fetch http://127.0.0.1:${server.address().port}/\ny`)
})
setTimeout(() => server.close(), 60_000).unref()
