#define WIDTH 5
