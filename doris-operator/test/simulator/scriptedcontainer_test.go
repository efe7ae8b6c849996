package simulator

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/internal/guard"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// enterContainer is a shell script that gives a command its own /opt and /etc, where the entry points expect their
// files. Its first argument is the directory that holds both, and the other arguments are the command.
const enterContainer = `mount --bind "$0/opt" /opt && mount --bind -o ro "$0/etc" /etc &&
	cd /opt/apache-doris && exec "$@"`

// logTailBytes is how much of a container's log a failed test shows.
const logTailBytes = 1500

// startScripts are the paths, below engine.Root, of the scripts with which the entry points start Doris.
var startScripts = []string{
	"/fe/bin/start_fe.sh",
	"/be/bin/start_be.sh",
	"/ms/bin/start.sh",
	"/apache_hdfs_broker/bin/start_broker.sh",
}

// confFiles are the paths from which Doris reads its conf.
var confFiles = map[engine.Role]string{
	engine.FE:          engine.Root + "/fe/conf/fe.conf",
	engine.BE:          engine.Root + "/be/conf/be.conf",
	engine.Broker:      engine.Root + "/apache_hdfs_broker/conf/apache_hdfs_broker.conf",
	engine.MetaService: engine.Root + "/ms/conf/doris_cloud.conf",
}

// scriptedContainer is one run of a pod's container, as a process in Linux namespaces of its own.
type scriptedContainer struct {
	engine.Container

	// root is the directory that holds the container's files.
	root    string
	process *exec.Cmd
	// ended is closed once the process has ended.
	ended chan struct{}

	// launched is true once the entry point has started Doris, and the simulator has taken over.
	launched bool
	serving  bool
}

// path returns where a file of the container really is.
func (s *scriptedContainer) path(inside string) string {
	return filepath.Join(s.root, inside)
}

func (c *scriptedCluster) write(container *scriptedContainer, name, content string) {
	c.Expect(os.MkdirAll(filepath.Dir(container.path(name)), 0o755)).To(Succeed())
	c.Expect(os.WriteFile(container.path(name), []byte(content), 0o755)).To(Succeed())
}

func (c *scriptedCluster) read(file string) string {
	content, err := os.ReadFile(file)
	c.Expect(err).NotTo(HaveOccurred())

	return string(content)
}

// start starts a new container in each pod.
func (c *scriptedCluster) start(pods ...string) {
	for _, name := range pods {
		c.containersStarted++

		described, _, err := describeContainer(c.t.Context(), c.pods[name], c.objects, c.containersStarted)
		c.Expect(err).NotTo(HaveOccurred())

		container := &scriptedContainer{Container: described, root: c.t.TempDir(), ended: make(chan struct{})}
		c.unpackImage(container)
		c.mountVolumes(container)
		c.run(container)
		c.containers[name] = container
	}
}

// unpackImage gives the container what the image would: the real entry point, and stand-ins for all that it runs.
func (c *scriptedCluster) unpackImage(container *scriptedContainer) {
	entryPoint := container.Command[0]
	c.write(container, entryPoint, c.read(filepath.Join(c.scriptsDir, path.Base(entryPoint))))
	c.write(container, confFiles[container.Role()], "")
	c.write(container, engine.Root+"/doris-debug", c.read("testdata/standins/doris-debug"))
	c.write(container, "/opt/clock", "0")

	for _, program := range []string{"mysql", "sleep", "date", "hostname"} {
		c.write(container, "/opt/bin/"+program, c.read("testdata/standins/"+program))
	}

	for _, script := range startScripts {
		c.write(container, engine.Root+script, c.read("testdata/standins/start"))
	}

	// Debian reaches awk by way of /etc, which the container's own hides.
	awk, err := exec.LookPath("awk")
	c.Expect(err).NotTo(HaveOccurred())

	awk, err = filepath.EvalSymlinks(awk)
	c.Expect(err).NotTo(HaveOccurred())
	c.Expect(os.Symlink(awk, container.path("/opt/bin/awk"))).To(Succeed())
}

// mountVolumes gives the container its mounted files. An FE also gets the guard, and its metadata if it has any.
func (c *scriptedCluster) mountVolumes(container *scriptedContainer) {
	for name, content := range container.Files {
		c.write(container, name, content)
	}

	if container.Role() != engine.FE {
		return
	}

	runDir := container.path(guardcontract.RunMount)
	c.Expect(os.MkdirAll(runDir, 0o755)).To(Succeed())

	install := exec.Command(c.guardProgram, "install", runDir)
	c.Expect(install.Run()).To(Succeed())

	metaDir := container.DataDirs()[0]
	if role := c.sim.RoleFile(container.Container, metaDir); role != nil {
		c.write(container, path.Join(metaDir, guard.RoleFile), *role)
	}
}

// run starts the rendered command, with the rendered environment and nothing of the test's.
func (c *scriptedCluster) run(container *scriptedContainer) {
	spec := c.pods[container.Pod].Spec.Containers[0]

	command := exec.Command("unshare", "--map-root-user", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc",
		"sh", "-c", enterContainer, container.root)
	command.Args = append(command.Args, commandLine(spec, container.Env)...)

	// The stand-ins read the two TEST_ variables.
	command.Env = []string{
		"PATH=/opt/bin:/usr/bin:/bin",
		"TEST_FQDN=" + container.FQDN,
		fmt.Sprint("TEST_PORT=", c.mysqlPort),
	}

	for name, value := range container.Env {
		command.Env = append(command.Env, name+"="+value)
	}

	log, err := os.Create(container.path("log"))
	c.Expect(err).NotTo(HaveOccurred())
	defer log.Close()

	command.Stdout = log
	command.Stderr = log
	c.Expect(command.Start()).To(Succeed())
	container.process = command

	go func() {
		_ = command.Wait()
		close(container.ended)
	}()

	c.t.Cleanup(func() {
		container.kill()

		if c.t.Failed() {
			text := c.read(container.path("log"))
			tailStart := max(len(text)-logTailBytes, 0)
			c.t.Logf("the end of the log of %s:\n%s", container.ID, text[tailStart:])
		}
	})
}

func (s *scriptedContainer) kill() {
	_ = s.process.Process.Kill()
	<-s.ended
}

func (c *scriptedCluster) stop(pods ...string) {
	for _, name := range pods {
		c.containers[name].kill()
		c.sim.Stop(c.containers[name].ID)
		delete(c.containers, name)
	}
}

// erase empties the claims of a pod that is stopped.
func (c *scriptedCluster) erase(pod string) {
	for _, volume := range c.pods[pod].Spec.Volumes {
		if source := volume.PersistentVolumeClaim; source != nil {
			c.sim.Erase(claimVolumePrefix + source.ClaimName)
		}
	}
}

// takeTurn lets the simulator take over once the entry point has started Doris. It reports whether the container is
// still alive.
func (c *scriptedCluster) takeTurn(container *scriptedContainer) bool {
	select {
	case <-container.ended:
		return false
	default:
	}

	if container.launched {
		status := c.sim.Run(container.Container)
		container.serving = status.Serving

		return !status.Exited
	}

	// testdata/standins/start writes its command line to this file.
	launch, err := os.ReadFile(container.path("/opt/launch"))
	if err != nil {
		return true
	}

	// Doris reads the conf file as the script has left it, and not the mounted one.
	mountedConf := "/etc/doris/" + path.Base(confFiles[container.Role()])
	container.Files = maps.Clone(container.Files)
	container.Files[mountedConf] = c.confOf(container.Pod)

	c.sim.LaunchCommand(container.Container, strings.Fields(string(launch)))
	container.launched = true

	return true
}

// confOf returns the conf file of a pod's container, as the entry point has left it.
func (c *scriptedCluster) confOf(pod string) string {
	container := c.containers[pod]

	// The target of a link is a path inside the container, so the link cannot simply be followed.
	name := confFiles[container.Role()]
	if target, err := os.Readlink(container.path(name)); err == nil {
		name = target
	}

	return c.read(container.path(name))
}

// allowFounding lets the pod's FE found a cluster. That holds only for the running container, just as the operator
// withdraws its permission.
func (c *scriptedCluster) allowFounding(pod string) {
	c.write(c.containers[pod], path.Join(guardcontract.OrderMount, guardcontract.FoundFile), "true")
}

func (c *scriptedCluster) hasLogged(pod, words string) bool {
	return strings.Contains(c.read(c.containers[pod].path("log")), words)
}
