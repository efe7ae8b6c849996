package localceph

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
)

// holder connects, runs its first argument, and then its second for each line of input.
const holder = `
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

// Open is a process that keeps a connection to Ceph.
type Open struct {
	// Address is that of its RADOS connection. A mount has a second one.
	Address string

	process *exec.Cmd
	input   io.Writer
	output  *bufio.Scanner
}

// Hold runs Python statements with the connection cluster: one now, and the other for each Use.
func (c Client) Hold(t *testing.T, open, use string) *Open {
	t.Helper()

	process := c.Command("/usr/bin/python3", "-c", holder, c.user, open, use)
	var complaint strings.Builder
	process.Stderr = &complaint
	input, _ := process.StdinPipe()
	output, _ := process.StdoutPipe()

	if err := process.Start(); err != nil {
		t.Fatal(err)
	}

	held := &Open{process: process, input: input, output: bufio.NewScanner(output)}
	t.Cleanup(held.Kill)

	if !held.output.Scan() {
		held.Kill()
		t.Fatalf("connecting as %s: %s", c.user, &complaint)
	}

	held.Address = held.output.Text()

	return held
}

func inNamespace(pool, namespace string) string {
	return fmt.Sprintf("pool = cluster.open_ioctx(%q)\npool.set_namespace(%q)\n", pool, namespace)
}

// HoldObject writes an object, and has no watch.
func (c Client) HoldObject(t *testing.T, pool, namespace string) *Open {
	t.Helper()

	return c.Hold(t, inNamespace(pool, namespace), "pool.write_full('object', b'data')")
}

// HoldImage writes past the first mebibyte of an image, and so takes its lock.
func (c Client) HoldImage(t *testing.T, pool, namespace, image string) *Open {
	t.Helper()

	open := inNamespace(pool, namespace) + fmt.Sprintf("image = rbd.Image(pool, %q)", image)

	return c.Hold(t, open, "image.write(b'data', 1 << 20)\nimage.flush()")
}

// HoldMount writes a file in a directory that it has mounted.
func (c Client) HoldMount(t *testing.T, root string) *Open {
	t.Helper()

	open := fmt.Sprintf(
		"fs = cephfs.LibCephFS(rados_inst=cluster)\nfs.mount(b%q, filesystem_name=%q)", root, FileSystem)

	return c.Hold(t, open, "f = fs.open(b'/held', 'w', 0o644)\nfs.write(f, b'data', 0)\nfs.fsync(f, 0)\nfs.close(f)")
}

// Use returns Served, or "refused:" and why.
func (o *Open) Use() string {
	_, _ = fmt.Fprintln(o.input)

	if !o.output.Scan() {
		return "the process has ended"
	}

	return o.output.Text()
}

// Kill ends the process as a crash would, without a word to Ceph.
func (o *Open) Kill() {
	_ = o.process.Process.Kill()
	_ = o.process.Wait()
}
