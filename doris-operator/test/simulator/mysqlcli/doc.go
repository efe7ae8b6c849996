// Package mysqlcli imitates `mysql --batch`, as far as Doris's entry points, the guard and the tests use it. It stands
// in for that program in the simulator's image, and in the test of the real entry points. Only tests may import it.
package mysqlcli
