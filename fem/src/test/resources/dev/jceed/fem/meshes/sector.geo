// A quarter of a ring between the radii 1 and 2, in two halves. As a solid it has the height 0.5.
// The first "recombined" halves are of quadrilaterals. Tag 1 is used in every dimension, the cells
// of the first half are in two groups, and the circle's centre is a group that no cell touches.
DefineConstant[recombined = 0, solid = 0, layered = 0, periodic = 0];

Point(9) = {0, 0, 0};
For i In {0:2}
  Point(1 + i) = {Cos(i * Pi / 4), Sin(i * Pi / 4), 0};
  Point(4 + i) = {2 * Cos(i * Pi / 4), 2 * Sin(i * Pi / 4), 0};
  Line(1 + i) = {1 + i, 4 + i};
EndFor
For i In {0:1}
  Circle(4 + i) = {1 + i, 9, 2 + i};
  Circle(6 + i) = {4 + i, 9, 5 + i};
EndFor
// The second half is clockwise.
Curve Loop(1) = {1, 6, -2, -4};
Curve Loop(2) = {5, 3, -7, -2};
Plane Surface(1) = {1};
Plane Surface(2) = {2};
Transfinite Curve {1:3} = 2;
Transfinite Curve {4:7} = 3;
Transfinite Surface {1, 2};
If (recombined > 0)
  Recombine Surface {1:recombined};
EndIf
If (periodic)
  Periodic Curve {1} = {3} Rotate {{0, 0, 1}, {0, 0, 0}, -Pi / 2};
EndIf

Physical Point("corner", 1) = {1};
Physical Point("centre", 2) = {9};
If (solid)
  If (layered)
    first[] = Extrude {0, 0, 0.5} { Surface{1}; Layers{1}; Recombine; };
    second[] = Extrude {0, 0, 0.5} { Surface{2}; Layers{1}; Recombine; };
  Else
    first[] = Extrude {0, 0, 0.5} { Surface{1}; Layers{1}; };
    second[] = Extrude {0, 0, 0.5} { Surface{2}; Layers{1}; };
  EndIf
  Physical Curve("rim", 1) = {6, 7};
  Physical Surface("côté intérieur", 1) = {first[5], second[2]};
  Physical Surface("seam", 2) = {first[4]};
  Physical Surface(7) = {first[2]};
  Physical Volume("first half", 1) = {first[1]};
  Physical Volume("ring", 3) = {first[1], second[1]};
Else
  Physical Curve("côté intérieur", 1) = {4, -5};
  Physical Curve("seam", 2) = {2};
  Physical Curve(7) = {1};
  Physical Surface("first half", 1) = {1};
  Physical Surface("ring", 3) = {1, 2};
EndIf
