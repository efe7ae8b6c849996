package localceph

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
)

// connectionScript connects as the user in its first argument, and runs its second argument. It then runs its third
// argument once for each line of input, and prints whether Ceph served that.
const connectionScript = `
import cephfs, os, rados, rbd, sys, json
cluster = rados.Rados(conffile='', rados_id=sys.argv[1], conf={'rados_osd_op_timeout': '20', 'rbd_cache': 'false'})
cluster.connect()
exec(sys.argv[2])
print(cluster.get_addrs(), flush=True)
for line in sys.stdin:
    try:
        exec(sys.argv[3])
        print('served', flush=True)
    except Exception as error:
        print('refused:', error, flush=True)
os._exit(0)
`

// Served is what Use returns while Ceph serves a connection.
const Served = "served"

// Connection is a process that keeps a connection to Ceph open.
type Connection struct {
	// Address is the address of its RADOS connection. A mount has a second connection.
	Address string

	process *exec.Cmd
	input   io.Writer
	output  *bufio.Scanner
}

// Connect opens a connection that lasts until the test ends. It runs the Python statements in setup now, and those
// in use for each call of Use. In both, cluster is the connection.
func (c Client) Connect(t *testing.T, setup, use string) *Connection {
	t.Helper()

	var stderr strings.Builder

	process := c.command(python, "-c", connectionScript, c.user, setup, use)
	process.Stderr = &stderr

	input, err := process.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}

	output, err := process.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}

	if err := process.Start(); err != nil {
		t.Fatal(err)
	}

	connection := &Connection{process: process, input: input, output: bufio.NewScanner(output)}
	t.Cleanup(connection.Kill)

	hasConnected := connection.output.Scan()
	if !hasConnected {
		connection.Kill()
		t.Fatalf("connecting as %s: %s", c.user, &stderr)
	}

	connection.Address = connection.output.Text()

	return connection
}

// openPool returns Python statements that set the variable pool to a RADOS namespace.
func openPool(pool, namespace string) string {
	return fmt.Sprintf("pool = cluster.open_ioctx(%q)\npool.set_namespace(%q)\n", pool, namespace)
}

// OpenObject returns a connection that writes a RADOS object. It has no watch, so only the monitors know of it.
func (c Client) OpenObject(t *testing.T, pool, namespace string) *Connection {
	t.Helper()

	return c.Connect(t, openPool(pool, namespace), "pool.write_full('object', b'data')")
}

// OpenImage returns a connection that writes to an image, after its first mebibyte. Writing takes the image's lock.
func (c Client) OpenImage(t *testing.T, pool, namespace, image string) *Connection {
	t.Helper()

	setup := openPool(pool, namespace) + fmt.Sprintf("image = rbd.Image(pool, %q)", image)

	return c.Connect(t, setup, "image.write(b'data', 1 << 20)\nimage.flush()")
}

// OpenMount returns a connection that mounts a directory, and writes a file in it.
func (c Client) OpenMount(t *testing.T, directory string) *Connection {
	t.Helper()

	const (
		mount = `fs = cephfs.LibCephFS(rados_inst=cluster)
fs.mount(b%q, filesystem_name=%q)`

		writeFile = `f = fs.open(b'/held', 'w', 0o644)
fs.write(f, b'data', 0)
fs.fsync(f, 0)
fs.close(f)`
	)

	return c.Connect(t, fmt.Sprintf(mount, directory, FileSystem), writeFile)
}

// Use makes one request on the connection. It returns Served, or "refused:" with the cause.
func (c *Connection) Use() string {
	_, _ = fmt.Fprintln(c.input)

	hasAnswered := c.output.Scan()
	if !hasAnswered {
		return "the process has ended"
	}

	return c.output.Text()
}

// Kill ends the process as a crash would, without closing its session with Ceph.
func (c *Connection) Kill() {
	_ = c.process.Process.Kill()
	_ = c.process.Wait()
}
