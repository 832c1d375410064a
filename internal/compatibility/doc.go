// Package compatibility has only tests. They open what earlier releases wrote, which is kept in testdata with the
// answers that it must give. Neither is ever written again.
package compatibility
