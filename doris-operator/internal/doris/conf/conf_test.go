package conf

import (
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

const home = "/opt/apache-doris/be"

var env = Env{HomeVariable: home}

func mustParse(t *testing.T, text string) File {
	t.Helper()

	file, err := Parse([]byte(text))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return file
}

func TestAPortIsReadHoweverTheFileWasSaved(t *testing.T) {
	texts := map[string]string{
		"plain":           "be_port=9161\n",
		"no last newline": "be_port = 9161",
		"CRLF":            "a = b\r\nbe_port = 9161\r\n",
		"CR":              "a = b\rbe_port = 9161\r",
		"byte-order mark": "\ufeffbe_port = 9161\n",
		"spaces and tabs": " \tbe_port\t =  9161 \t\n",
		"comments":        "# be_port = 1\nbe_port = 9161 # not 9060\n! be_port = 2\n",
		"double quotes":   `be_port = "9161" # quoted`,
		"single quotes":   `be_port='9161'`,
		"repeated":        "be_port = 1\nbe_port = 9161",
		"after shell":     "CUR_DATE=`date +%Y`\nJAVA_OPTS=\"-Xmx1g \\\n -Da=b\"\nbe_port = 9161",
	}

	for name, text := range texts {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			file := mustParse(t, text)

			g.Expect(file.Port("be_port", 9060)).To(BeEquivalentTo(9161))
		})
	}
}

func TestStoragePaths(t *testing.T) {
	g := NewWithT(t)

	pathsByValue := map[string][]string{
		``:                                      {home + "/storage"},
		`${DORIS_HOME}/storage`:                 {home + "/storage"},
		`$DORIS_HOME/a/;`:                       {home + "/a"},
		`/data/v1.2/doris.SSD`:                  {"/data/v1.2/doris.SSD"},
		`/a,medium:ssd; /b , medium:HDD`:        {"/a", "/b"},
		`"/a,medium:ssd,capacity:50;/b" # two`:  {"/a", "/b"},
		`/with#hash;/with#hash`:                 {"/with#hash"},
		"${DISKS}/1;${DISKS}/2\nDISKS = /mnt/x": {"/mnt/x/1", "/mnt/x/2"},
	}

	for value, want := range pathsByValue {
		file := mustParse(t, "storage_root_path = "+value)

		g.Expect(file.StoragePaths(env)).To(Equal(want), value)
	}
}

func TestTheErrorForAWrongPathNamesTheKeyAndNotTheValue(t *testing.T) {
	g := NewWithT(t)

	for _, value := range []string{"${secret}/a", "`secret`", "/", ";", ",medium:secret", "${A}\nA=${A}${A}secret"} {
		file := mustParse(t, "storage_root_path = "+value)

		_, err := file.StoragePaths(env)

		g.Expect(err).To(MatchError(HavePrefix("storage_root_path ")), value)
		g.Expect(err.Error()).NotTo(ContainSubstring("secret"), value)
	}
}

func TestTheErrorForAWrongPortNamesTheKeyAndNotTheValue(t *testing.T) {
	g := NewWithT(t)

	for _, value := range []string{"0", "-1", "65536", "secret", "99999999999"} {
		file := File{"be_port": value}

		_, err := file.Port("be_port", 9060)

		g.Expect(err).To(MatchError("be_port must be a whole number from 1 to 65535"), value)
	}
}

func TestABinaryOrOversizedFileIsRefused(t *testing.T) {
	g := NewWithT(t)

	g.Expect(Parse([]byte("a\x00=\x00b\x00"))).Error().To(MatchError(ContainSubstring("UTF-8")))
	g.Expect(Parse(make([]byte, MaxSize+1))).Error().To(MatchError(ContainSubstring("more than")))
}

func TestCachePaths(t *testing.T) {
	g := NewWithT(t)

	file := mustParse(t, `file_cache_path = [`+
		`{"path": "/c1", "total_size": 1}, {"path": "${DORIS_HOME}/c2"}, {"path": "x", "storage": "memory"}]`)

	g.Expect(file.CachePaths("file_cache", env)).To(Equal([]string{"/c1", home + "/c2"}))
}

func TestOnlySettingsChangeTheHash(t *testing.T) {
	g := NewWithT(t)

	original := mustParse(t, "a=1\nb=2")
	reformatted := mustParse(t, "# note\r\nb = 2\r\n\r\na = 1")
	changed := mustParse(t, "a=1\nb=3")

	g.Expect(reformatted.Hash()).To(Equal(original.Hash()))
	g.Expect(changed.Hash()).NotTo(Equal(original.Hash()))
}

func TestAFileThatExpandsEnormouslyIsRefusedQuickly(t *testing.T) {
	g := NewWithT(t)

	manyReferences := strings.Repeat("${A}\\\n", MaxSize/16)
	longValue := strings.Repeat("x", MaxSize/4)
	began := time.Now()

	file := mustParse(t, "storage_root_path="+manyReferences+"\nA="+longValue)
	_, err := file.StoragePaths(env)

	g.Expect(err).To(MatchError(ContainSubstring("too long")))
	g.Expect(time.Since(began)).To(BeNumerically("<", 10*time.Second))
}

func TestAPodsVariableNeedsBracesUnlessAShellReadsIt(t *testing.T) {
	g := NewWithT(t)

	podEnv := Env{HomeVariable: home, "DATA": "/data"}

	readByDoris := File{"storage_root_path": "$DATA/a"}
	g.Expect(readByDoris.StoragePaths(podEnv)).Error().To(MatchError(ContainSubstring("${NAME}")))

	readByShell := File{"storage_root_path": "${DISK}", "DISK": "$DATA/a"}
	g.Expect(readByShell.StoragePaths(podEnv)).To(ConsistOf("/data/a"))

	logDir := File{"LOG_DIR": "$DATA/log"}
	g.Expect(logDir.LogMountPoint("LOG_DIR", podEnv)).To(Equal("/data/log"))
}

func FuzzParse(f *testing.F) {
	f.Add("storage_root_path = ${DORIS_HOME}/a,medium:ssd;'/b' # c\r\nbe_port=\"1\"\nX=$X\\\n")
	f.Add("\ufefffile_cache_path=[{\"path\":\"/c\"}]")

	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse([]byte(text))
		if err != nil {
			return
		}

		withCRLF, err := Parse([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
		if err == nil && withCRLF.Hash() != file.Hash() {
			t.Errorf("CRLF changes %v to %v", file, withCRLF)
		}

		// A setting may be refused. But every directory that is accepted must be one that can be mounted.
		storage, _ := file.StoragePaths(env)
		caches, _ := file.CachePaths("file_cache", env)

		for _, dir := range slices.Concat(storage, caches) {
			isCleanAndAbsolute := path.IsAbs(dir) && dir == path.Clean(dir)
			hasVariable := strings.Contains(dir, "$")

			if !isCleanAndAbsolute || hasVariable || dir == "/" {
				t.Errorf("%q cannot be mounted", dir)
			}
		}
	})
}
