package guard

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
)

const (
	defaultQueryPort = "9030"
	queryTimeout     = 15 * time.Second
)

// tlsFiles pairs each flag of mysql that names a file with the key of fe.conf that has the file's path.
var tlsFiles = []struct{ flag, confKey string }{
	{flag: "--ssl-ca", confKey: "tls_ca_certificate_path"},
	{flag: "--ssl-cert", confKey: "tls_certificate_path"},
	{flag: "--ssl-key", confKey: "tls_private_key_path"},
}

type login struct {
	user     string
	password string
}

// ClientOptions say how to reach the FEs.
type ClientOptions struct {
	// Hosts are the FEs' hosts, separated by commas.
	Hosts string
	// Port is the FEs' query port. If it is empty, Doris's default is used.
	Port string
	// AuthDir is the directory with the files username and password. They need not exist.
	AuthDir string
	// ConfDir is the directory with the mounted fe.conf. It need not exist.
	ConfDir string
}

// Client queries the FEs as the entry point does: with the image's mysql program, and the pod's account.
type Client struct {
	hosts  []string
	flags  []string
	logins []login
}

// NewClient reads the pod's account and TLS settings, and returns a Client that uses them.
func NewClient(options ClientOptions) (Client, error) {
	logins, err := readLogins(options.AuthDir)
	if err != nil {
		return Client{}, fmt.Errorf("reading the account: %w", err)
	}

	tlsFlags, err := readTLSFlags(options.ConfDir)
	if err != nil {
		return Client{}, fmt.Errorf("reading fe.conf: %w", err)
	}

	port := cmp.Or(options.Port, defaultQueryPort)

	flags := []string{"--connect-timeout=2", "--batch", "--port=" + port}
	flags = append(flags, tlsFlags...)

	return Client{hosts: strings.Split(options.Hosts, ","), flags: flags, logins: logins}, nil
}

// readLogins returns the logins to try, in order: the pod's account if it has one, and then root without a password,
// as in a new cluster.
func readLogins(authDir string) ([]login, error) {
	user, err := readOptional(filepath.Join(authDir, "username"))
	if err != nil {
		return nil, err
	}

	password, err := readOptional(filepath.Join(authDir, "password"))
	if err != nil {
		return nil, err
	}

	root := login{user: "root"}
	if user == nil || password == nil {
		return []login{root}, nil
	}

	return []login{{user: *user, password: *password}, root}, nil
}

// readTLSFlags returns the flags that mysql needs if fe.conf sets enable_tls, and otherwise none.
func readTLSFlags(confDir string) ([]string, error) {
	feConf, err := readFEConf(confDir)
	if err != nil {
		return nil, err
	}

	if !feConf.Bool("enable_tls") {
		return nil, nil
	}

	flags := []string{"--ssl-mode=VERIFY_CA", "--tls-version=TLSv1.2"}

	for _, file := range tlsFiles {
		// If the key is not set, its name stands in for the path, and so appears in mysql's error.
		filePath, err := feConf.Path(file.confKey, file.confKey, feEnvironment())
		if err != nil {
			return nil, err
		}

		// The entry point has not yet linked the mounted files into the image's conf directory.
		dir, name := path.Split(filePath)
		if dir == feHome+"/conf/" {
			filePath = path.Join(confDir, name)
		}

		flags = append(flags, file.flag+"="+filePath)
	}

	return flags, nil
}

// readFEConf returns the settings of the mounted fe.conf. There are none if no file is mounted.
func readFEConf(confDir string) (conf.File, error) {
	text, err := readOptional(filepath.Join(confDir, "fe.conf"))
	if err != nil {
		return nil, err
	}

	if text == nil {
		return conf.File{}, nil
	}

	return conf.Parse([]byte(*text))
}

// feEnvironment returns the environment variables that the FE is going to have.
func feEnvironment() conf.Env {
	env := conf.Env{}

	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}

	env[conf.HomeVariable] = feHome

	return env
}

// Query tries each host and each login in turn. If none works, it returns the first error.
func (c Client) Query(ctx context.Context, statement string) ([]Row, error) {
	var firstErr error

	for _, host := range c.hosts {
		for _, account := range c.logins {
			rows, err := c.queryHost(ctx, host, account, statement)
			if err == nil {
				return rows, nil
			}

			if firstErr == nil {
				firstErr = err
			}
		}
	}

	return nil, firstErr
}

func (c Client) queryHost(ctx context.Context, host string, account login, statement string) ([]Row, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()

	command := exec.CommandContext(ctx, "mysql", c.flags...)
	command.Args = append(command.Args, "--host="+host, "--user="+account.user, "--execute="+statement)

	// As an argument, the password would show in the list of processes.
	command.Env = append(os.Environ(), "MYSQL_PWD="+account.password)

	output, err := command.Output()
	if exitError, exited := errors.AsType[*exec.ExitError](err); exited {
		return nil, fmt.Errorf("mysql: %w: %s", err, bytes.TrimSpace(exitError.Stderr))
	}

	if err != nil {
		return nil, err
	}

	return parseBatchOutput(string(output)), nil
}

// parseBatchOutput reads the output of `mysql --batch`: a line of column names, and then a line for each row. Tabs
// separate the values. mysql escapes tabs and line breaks inside a value.
func parseBatchOutput(output string) []Row {
	header, body, _ := strings.Cut(output, "\n")
	columns := strings.Split(header, "\t")

	var rows []Row

	for line := range strings.Lines(body) {
		values := strings.Split(strings.TrimSuffix(line, "\n"), "\t")

		row := Row{}
		for i := range min(len(columns), len(values)) {
			row[columns[i]] = values[i]
		}

		rows = append(rows, row)
	}

	return rows
}
